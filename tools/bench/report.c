/* Does `ballast report` stream? It is piped a million decisions in which every table, query id and
 * reason differs, and must count them all and find the worst within MAX_MEGABYTES. The argument is
 * the command. Use a build without sanitizers. */
#include "base/json.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define DECISIONS 1000000
#define WORST 123456
#define MAX_MEGABYTES 200.0

static gboolean write_decision(FILE *pipe, guint i)
{
    /* Skew grows, so that each table displaces one that was kept. */
    guint busiest = i == WORST ? 9000000 : 2000000 + i;
    return fprintf(
               pipe,
               "{\"version\":1,\"time\":\"2025-01-01T00:00:00Z\",\"query_id\":\"hive_%u\","
               "\"table\":\"db.t%u\",\"outcome\":\"%s\",\"cause\":\"cause-%u\","
               "\"reason\":\"Reason %u differs from all the others.\",\"evidence\":\"sample\","
               "\"reducers\":8,\"rows\":9000000,\"hottest\":[{\"partition\":\"k=%u\",\"share\":0.3}"
               "],"
               "\"stock\":{\"reducers\":8,\"busiest_rows\":%u,\"rows_per_reducer\":[%u,7,6,5,4,3,2,"
               "1]},\"routed\":{\"reducers\":8,\"busiest_rows\":8,\"rows_per_reducer\":[8,8,8,8,8,"
               "8,"
               "8,8]},\"advice\":[{\"rule\":\"stale-statistics\",\"table\":\"db.t%u\",\"message\":"
               "\"Message %u.\",\"numbers\":{\"rows\":%u},\"statements\":[\"ANALYZE TABLE db.t%u "
               "COMPUTE STATISTICS\"]}]}\n",
               i, i, i % 2 ? "applied" : "declined", i, i, i, busiest, busiest, i, i, i, i) > 0;
}

static gboolean feed(gchar *command, gint output)
{
    /* --json is the view that needs the most memory. */
    const gchar *argv[] = {command, "report", "--json", "--html", "/dev/null", "-", NULL};
    GPid child;
    gint input, status;
    if (!g_spawn_async_with_pipes_and_fds(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                          -1, output, -1, NULL, NULL, 0, &child, &input, NULL, NULL,
                                          NULL))
        return FALSE;
    FILE *pipe = fdopen(input, "w");
    gboolean written = TRUE;
    for (guint i = 0; i < DECISIONS && written; i++)
        written = write_decision(pipe, i);
    return fclose(pipe) == 0 && waitpid(child, &status, 0) == child && status == 0 && written;
}

int main(int argc, char **argv)
{
    g_autofree gchar *path = NULL;
    gint output = g_file_open_tmp(NULL, &path, NULL);
    struct rusage usage;
    if (output < 0 || g_unlink(path) != 0 || argc != 2 || !feed(argv[1], output) ||
        getrusage(RUSAGE_CHILDREN, &usage) != 0 || lseek(output, 0, SEEK_SET) != 0) {
        g_printerr("could not run the command\n");
        return EXIT_FAILURE;
    }

    g_autoptr(json_object) summary = json_object_from_fd(output);
    json_object *tables = ballast_json_get(summary, "tables");
    const gchar *worst = ballast_json_text(ballast_json_at(tables, 0), "table", "");
    gdouble decisions = ballast_json_number(summary, "decisions");
    gdouble megabytes = (gdouble)usage.ru_maxrss * 1024 / 1e6;
    g_print("%.0f decisions, %u tables kept, the worst %s\n", decisions,
            ballast_json_length(tables), worst);
    g_print("processor time: %ld s\npeak RSS: %.1f MB\n",
            (glong)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec), megabytes);
    if (decisions == DECISIONS && g_str_equal(worst, "db.t" G_STRINGIFY(WORST)) &&
        megabytes <= MAX_MEGABYTES)
        return EXIT_SUCCESS;
    g_printerr("a wrong summary, or over the limit of %.0f MB\n", MAX_MEGABYTES);
    return EXIT_FAILURE;
}
