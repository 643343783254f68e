/* Any log gives a page that is UTF-8, and that has no script in it. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/report/views.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    gint file = memfd_create("log", 0);
    g_assert(write(file, data, size) == (gssize)size);
    g_autofree gchar *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(BallastSummary) summary = ballast_summary_new();
    ballast_log_read(path, &summary->reading, ballast_summary_add, summary);
    close(file);
    ballast_summary_finish(summary);
    g_autofree gchar *page = ballast_view_html(summary);
    g_assert(g_utf8_validate(page, -1, NULL) && !strstr(page, "<script"));
    return 0;
}
