/* `ballast replay`: decides a saved request again, from the evidence that was saved with it. */
#include "base/error.h"
#include "cli/command.h"
#include "cli/text.h"
#include "model/settings.h"
#include "moves/move.h"
#include "protocol/protocol.h"

#include <glib/gstdio.h>
#include <string.h>

static GStrv set_option;

static const GOptionEntry options[] = {
    {"set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &set_option,
     "Decide with another ballast.* setting; may be repeated", "NAME=VALUE"},
    G_OPTION_ENTRY_NULL,
};

static json_object *read_request(const gchar *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) || status.st_size > 4L * BALLAST_MAX_JSON_BYTES)) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                    "%s is not a saved request: that is a file of at most %d MB", path,
                    BALLAST_MAX_JSON_BYTES >> 20);
        return NULL;
    }
    g_autofree gchar *text = ballast_text_read(path, error);
    g_autoptr(GBytes) bytes = text ? g_bytes_new_static(text, strlen(text)) : NULL;
    g_autoptr(json_object) request = bytes ? ballast_json_parse(bytes, path, error) : NULL;
    if (request && !ballast_json_get(request, "hook") &&
        !*ballast_json_text(ballast_json_get(request, "insert"), "table", "")) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "%s is not a saved request: those are written to ballast.request.dir", path);
        return NULL;
    }
    return g_steal_pointer(&request);
}

/* Sets it both for the session and for the server, since whoever replays is user and admin
 * alike. */
static void put_setting(json_object *request, const gchar *name, const gchar *value)
{
    static const gchar *const sections[] = {"settings", "server_settings"};
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        json_object *section = ballast_json_get(request, sections[i]);
        if (!json_object_is_type(section, json_type_object))
            section = ballast_json_add_object(request, sections[i]);
        ballast_json_set_text(section, name, value);
    }
}

static gboolean put_options(json_object *request, GError **error)
{
    g_auto(BallastSettings) checked;
    ballast_settings_init(&checked);
    for (GStrv option = set_option; option && *option; option++) {
        g_auto(GStrv) pair = g_strsplit(*option, "=", 2);
        g_autoptr(GError) cause = NULL;
        if (g_strv_length(pair) != 2 ||
            !ballast_settings_set(&checked, g_strstrip(pair[0]), pair[1], &cause))
            return ballast_misuse(error, "--set %s", cause ? cause->message : "takes NAME=VALUE");
        g_autofree gchar *unknown = ballast_moves_check_names(checked.moves_off);
        if (unknown)
            return ballast_misuse(error, "--set %s: %s", pair[0], unknown);
        put_setting(request, pair[0], pair[1]);
    }
    put_setting(request, "ballast.request.dir", "");
    return TRUE;
}

static void print_lines(json_object *reply)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_auto(GStrv) lines = ballast_json_strv(ballast_json_get(reply, "lines"));
    for (GStrv line = lines; *line; line++)
        ballast_text_line(out, "%s", *line);
    ballast_text_line(out, "Outcome: %s.",
                      ballast_json_text(ballast_json_get(reply, "record"), "outcome", "none"));
    g_print("%s", out->str);
}

static gboolean run(gchar **files, gboolean json, GError **error)
{
    if (files[1])
        return ballast_misuse(error, "expected one FILE");
    g_autoptr(json_object) request = read_request(files[0], error);
    if (!request || !put_options(request, error))
        return FALSE;
    ballast_json_set_flag(request, "tabulates", TRUE);
    g_autoptr(json_object) answer = ballast_answer(request, NULL);
    if (ballast_json_get(answer, "error")) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "%s: %s", files[0],
                    ballast_json_text(answer, "error", ""));
        return FALSE;
    }
    json_object *reply =
        ballast_json_at(ballast_json_get(answer, "decisions"),
                        (guint)MIN(ballast_json_number(request, "branch"), G_MAXINT32));
    json_object *record = ballast_json_get(reply, "record");
    if (json)
        ballast_text_print_json(record ? record : answer);
    else
        print_lines(reply);
    return !g_str_equal(ballast_json_text(record, "outcome", ""), "error");
}

const BallastCommand ballast_replay_command = {
    .name = "replay",
    .operands = "FILE",
    .summary = "Decide a saved request again, with no Hive",
    .details =
        "FILE is one that HiveServer2 wrote to ballast.request.dir. With --json, the result\n"
        "is the decision as the log would have it.",
    .options = options,
    .run = run,
};
