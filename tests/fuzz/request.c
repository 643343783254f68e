/* Any request gets a reply that is JSON. The input also holds what its host answers. */
#include "decide/decide.h"
#include "decide/tape.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autoptr(GBytes) text = g_bytes_new_static(data, size);
    g_autoptr(json_object) request = ballast_json_parse(text, "the input", NULL);
    /* With this it would write files. */
    if (ballast_json_get(ballast_json_get(request, "server_settings"), "ballast.request.dir"))
        return 0;
    BallastTape tape = {.answers = ballast_json_get(request, "evidence")};
    BallastHost host = ballast_tape_host(&tape);
    g_autoptr(GBytes) reply = ballast_decide_bytes(text, &host);
    g_assert(g_bytes_get_size(reply) >= 2 && *(const gchar *)g_bytes_get_data(reply, NULL) == '{');
    return 0;
}
