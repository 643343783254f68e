#include "protocol.h"

#include "base/error.h"
#include "hooks.h"
#include "lists.h"
#include "migrate.h"
#include "moves/tested.h"
#include "saving.h"
#include "screen.h"

/* More evidence than this is gathered anew by the next hook, and not carried there. */
#define MAX_MEMO_BYTES (4 << 20)

/* What the bridge needs before it describes anything, or compiles it on trial. */
static void answer_settings(const BallastRequest *request, json_object *reply)
{
    const gchar *target = ballast_json_text(request->json, "target", NULL);
    g_autofree gchar *excluded = target ? ballast_lists_exclude(request, target) : NULL;
    ballast_json_set_reason(reply, "excluded", excluded);
    ballast_json_set_count(reply, "min_bytes", (gdouble)request->settings.min_bytes);
    ballast_json_set_count(reply, "timeout_ms", (gdouble)request->settings.timeout_ms);
    json_object *names = ballast_json_add_list(reply, "hive_settings");
    ballast_hive_list_settings(names);
    ballast_tested_list_settings(names);
    for (const BallastMove *const *move = ballast_moves; *move; move++) {
        for (const gchar *const *name = (*move)->settings; name && *name; name++)
            ballast_json_append_text(names, *name);
    }
}

static void answer_saved(json_object *request, const BallastHost *host, json_object *reply)
{
    ballast_migrate_request(request);
    g_autoptr(BallastWeighing) weighing = ballast_weighing_new(
        json_object_get(request), NULL, ballast_memo_part(request, "evidence"), host);
    json_object *decisions = ballast_json_add_list(reply, "decisions");
    if (weighing->account)
        json_object_array_add(decisions, json_object_get(weighing->account));
}

/* A request holds the whole statement, so one insert that Ballast must keep out of bars it. */
static gboolean may_save(const BallastRequest *common, const BallastAsking *asking)
{
    gboolean may = common->settings.request_dir && !common->private_values &&
                   ballast_json_flag(common->json, "logs_values") &&
                   !ballast_json_flag(ballast_json_get(common->json, "statement"), "redacted");
    BALLAST_EACH (decision, ballast_json_get(asking->reply, "decisions"))
        may &= !ballast_json_is(ballast_json_get(decision, "record"), "cause", "excluded");
    for (guint i = 0; may && i < asking->reading->branches->len; i++) {
        g_autofree gchar *excluded =
            ballast_lists_exclude(common, ballast_reading_branch(asking->reading, i)->label);
        may = !excluded;
    }
    return may;
}

/* The request's memo is left as it came, but for its evidence, so that it can be saved. */
static void answer_hook(const BallastRequest *common, const BallastHost *host, json_object *reply)
{
    json_object *request = common->json;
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
        analyzes && !reading->compiled ? ballast_screen_trial(reading, &common->settings) : NULL;
    if (screened) { /* before the history is read, which would cost more than all the rest */
        ballast_json_set_text(memo, "screened", screened);
        ballast_json_share(reply, "memo", memo);
        return;
    }
    g_auto(BallastRecall) recall;
    ballast_recall_init(&recall, reading, &common->settings, host, memo);
    BallastAsking asking = {reading, &common->settings, host, memo, reply, &recall};
    (analyzes ? ballast_answer_analyzer : ballast_answer_launch)(&asking);
    if (may_save(common, &asking))
        ballast_save_request(request, reply, common->settings.request_dir);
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
    /* It has the settings, which all of the statement's inserts share. */
    g_autoptr(BallastRequest) common = ballast_request_new(request, error);
    if (!common)
        return FALSE;
    g_autofree gchar *fault = ballast_moves_check_names(common->settings.moves_off);
    if (fault)
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "ballast.moves.off: %s", fault);
    else if (ballast_json_is(request, "hook", "settings"))
        answer_settings(common, reply);
    else if (ballast_json_is(request, "hook", "post-execution"))
        ballast_answer_result(request, host, reply);
    else
        answer_hook(common, host, reply);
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
