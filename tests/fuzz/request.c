/* Any request gets a reply that is JSON. The input also holds what its host answers. */
#include "fuzz.h"
#include "protocol/protocol.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autoptr(GBytes) text = g_bytes_new_static(data, size);
    g_autoptr(json_object) request = ballast_json_parse(text, "the input", NULL);
    /* With this it would write files. */
    if (ballast_json_get(ballast_json_get(request, "server_settings"), "ballast.request.dir"))
        return 0;
    g_autoptr(GBytes) reply = ballast_answer_bytes(text, NULL);
    g_assert(g_bytes_get_size(reply) >= 2 && *(const gchar *)g_bytes_get_data(reply, NULL) == '{');
    return 0;
}
