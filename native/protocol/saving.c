#include "saving.h"

#include "base/error.h"
#include "base/lines.h"

static gchar *save(json_object *request, const gchar *folder, GError **error)
{
    g_autoptr(GBytes) bytes = ballast_json_print(request);
    if (g_bytes_get_size(bytes) > BALLAST_MAX_JSON_BYTES) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT, "it is over the limit of %d MB",
                    BALLAST_MAX_JSON_BYTES >> 20);
        return NULL;
    }
    /*
     * A session can choose its query id, so the id is cleaned before it goes into a path. The
     * digest tells a statement's branches apart.
     */
    g_autofree gchar *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    g_autofree gchar *id = g_strndup(ballast_json_text(request, "query_id", ""), 100);
    g_strcanon(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
    const gchar *hook = ballast_json_is(request, "hook", "analyzer") ? "analyzer-" : "";
    g_autofree gchar *path = g_strdup_printf("%s/%s-%s%.8s.json", folder, id, hook, sum);
    return g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                    (gssize)g_bytes_get_size(bytes), G_FILE_SET_CONTENTS_CONSISTENT,
                                    0600, error)
               ? g_steal_pointer(&path)
               : NULL;
}

void ballast_save_request(json_object *request, json_object *reply, const gchar *folder)
{
    ballast_json_share(request, "reply", reply);
    BALLAST_EACH (decision, ballast_json_get(reply, "decisions")) {
        g_autoptr(GError) error = NULL;
        ballast_json_set_count(request, "branch", decision_at.index);
        g_autofree gchar *path = save(request, folder, &error);
        if (path) {
            ballast_json_set_text(ballast_json_get(decision, "record"), "request_file", path);
            continue;
        }
        g_autoptr(GPtrArray) lines = ballast_lines_new();
        ballast_say(lines, "the request was not saved: %s", error->message);
        ballast_json_append_text(ballast_json_get(decision, "lines"), lines->pdata[0]);
    }
    json_object_object_del(request, "reply");
}
