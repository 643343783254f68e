#include "protocol.h"

#include "base/error.h"
#include "hooks.h"
#include "legacy.h"
#include "lists.h"
#include "moves/tested.h"
#include "record.h"
#include "saving.h"
#include "screen.h"
#include "wire/settings.h"

/* More evidence than this is gathered anew by the next hook, and not carried there. */
#define MAX_MEMO_BYTES (4 << 20)

/*
 * Answers with what the bridge needs to know before it describes a statement, or compiles one on
 * trial.
 */
static void answer_settings(json_object *request, const BallastSettings *settings,
                            json_object *reply)
{
    const gchar *target = ballast_json_text(request, "target", NULL);
    g_auto(GStrv) reads = ballast_json_strv(ballast_json_get(request, "reads"));
    g_autofree gchar *excluded = target ? ballast_lists_exclude(settings, target, reads) : NULL;
    ballast_json_set_reason(reply, "excluded", excluded);
    ballast_json_set_count(reply, "min_bytes", (gdouble)settings->min_bytes);
    ballast_json_set_count(reply, "timeout_ms", (gdouble)settings->timeout_ms);
    json_object *names = ballast_json_add_list(reply, "hive_settings");
    ballast_hive_list_settings(names);
    g_auto(GStrv) tested = ballast_tested_list_settings();
    for (GStrv name = tested; *name; name++) {
        if (ballast_json_find(names, *name) < 0)
            ballast_json_append_text(names, *name);
    }
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES) {
        for (const gchar *const *name = ballast_moves[id]->settings; name && *name; name++)
            ballast_json_append_text(names, *name);
    }
}

static void answer_saved(json_object *request, const BallastHost *host, json_object *reply)
{
    g_autoptr(GError) error = NULL;
    g_auto(BallastSettings) settings;
    ballast_settings_read(&settings, request, &error);
    BallastDescription *description = ballast_legacy_describe(request, &settings);
    ballast_legacy_add_moves(description->request, request);
    g_autoptr(BallastWeighing) weighing =
        error
            ? ballast_weighing_new_failed(description, error)
            : ballast_weighing_new(description, NULL, ballast_memo_part(request, "evidence"), host);
    json_object *decisions = ballast_json_add_list(reply, "decisions");
    if (weighing->verdict)
        json_object_array_add(decisions,
                              ballast_record_write(weighing->verdict, weighing->remarks));
}

/*
 * A request holds the whole statement, so it is not saved if Ballast must keep out of any one of
 * its inserts.
 */
static gboolean may_save(const BallastAsking *asking)
{
    json_object *request = asking->reading->request;
    gboolean may = asking->settings->request_dir && !ballast_json_flag(request, "private_values") &&
                   ballast_json_flag(request, "logs_values") && !asking->reading->redacted;
    BALLAST_EACH (decision, ballast_json_get(asking->reply, "decisions"))
        may &= !ballast_json_is(ballast_json_get(decision, "record"), "cause", "excluded");
    for (guint i = 0; may && i < asking->reading->branches->len; i++) {
        g_autofree gchar *excluded = ballast_lists_exclude(
            asking->settings, ballast_reading_branch(asking->reading, i)->label, NULL);
        may = !excluded;
    }
    return may;
}

/*
 * Works on a copy of the request's memo, so that the request can be saved as it came. Only the
 * evidence is shared, so a saved request has the new answers too.
 */
static void answer_hook(json_object *request, const BallastSettings *settings,
                        const BallastHost *host, json_object *reply)
{
    json_object *given = ballast_memo_part(request, "memo");
    g_autoptr(json_object) memo = json_object_new_object();
    ballast_json_share(memo, "evidence", ballast_memo_part(given, "evidence"));
    g_autofree const gchar **names = ballast_json_keys(given);
    for (const gchar **name = names; *name; name++) {
        json_object *copy = NULL;
        if (!ballast_json_get(memo, *name) &&
            json_object_deep_copy(ballast_json_get(given, *name), &copy, NULL) == 0)
            json_object_object_add(memo, *name, copy);
    }
    g_autoptr(BallastReading) reading = ballast_reading_new(request, request);
    gboolean analyzes = ballast_json_is(request, "hook", "analyzer");
    const gchar *screened =
        analyzes && !reading->compiled ? ballast_screen_trial(reading, settings) : NULL;
    if (screened) { /* before the history is read, which would cost more than all the rest */
        ballast_json_set_text(memo, "screened", screened);
        ballast_json_share(reply, "memo", memo);
        return;
    }
    g_auto(BallastRecall) recall;
    ballast_recall_init(&recall, reading, settings, host, memo);
    BallastAsking asking = {reading, settings, host, memo, reply, &recall};
    (analyzes ? ballast_answer_analyzer : ballast_answer_launch)(&asking);
    if (may_save(&asking))
        ballast_save_request(request, reply, settings->request_dir);
    if (!analyzes)
        return;
    g_autoptr(GBytes) text = ballast_json_print(memo);
    if (g_bytes_get_size(text) > MAX_MEMO_BYTES)
        json_object_object_del(memo, "evidence");
    ballast_json_share(reply, "memo", memo);
}

static gboolean answer(json_object *request, const BallastHost *host, json_object *reply,
                       GError **error)
{
    gdouble version = ballast_json_number(request, "version");
    if (version != 1 && version != BALLAST_REQUEST_VERSION) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "the request is not of version 1 or %d, which this library reads",
                    BALLAST_REQUEST_VERSION);
        return FALSE;
    }
    if (version == 1) {
        answer_saved(request, host, reply);
        return TRUE;
    }
    g_auto(BallastSettings) settings;
    if (!ballast_settings_read(&settings, request, error))
        return FALSE;
    g_autofree gchar *fault = ballast_moves_check_names(settings.moves_off);
    if (fault)
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "ballast.moves.off: %s", fault);
    else if (ballast_json_is(request, "hook", "settings"))
        answer_settings(request, &settings, reply);
    else if (ballast_json_is(request, "hook", "post-execution"))
        ballast_answer_result(request, host, reply);
    else
        answer_hook(request, &settings, host, reply);
    return !fault;
}

static json_object *new_failure(const GError *error)
{
    json_object *reply = json_object_new_object();
    g_autofree gchar *message = g_utf8_make_valid(error->message, -1);
    ballast_json_set_text(reply, "error", message);
    return reply;
}

json_object *ballast_answer(json_object *request, const BallastHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) reply = json_object_new_object();
    return answer(request, host, reply, &error) ? g_steal_pointer(&reply) : new_failure(error);
}

GBytes *ballast_answer_bytes(GBytes *request, const BallastHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) json = ballast_json_parse(request, "the request", &error);
    g_autoptr(json_object) reply = json ? ballast_answer(json, host) : new_failure(error);
    return ballast_json_print(reply);
}
