#include "counters.h"

#include "base/json.h"

#define TEZ "tez.counters.max"
/* Where tez.counters.max is not set, Hive hands this setting to Tez in its place. So Tez's own
 * default never applies. */
#define MAPREDUCE "mapreduce.job.counters.max"
#define DEFAULT 120

/* Every job counts six kinds of shuffle error; files, partitions, rows and bad rows; and the
 * operator that reads. */
#define PER_JOB 11
/* Every map vertex counts its rows, splits, grouped splits, folders and files. */
#define PER_MAP 5
/* What a shuffle's two ends count, where Tez is set to count for each input and output. */
#define PER_EDGE 45

static gdouble per_edge(json_object *hive)
{
    return ballast_setting_is(hive, "tez.task.generate.counters.per.io", "true") ? PER_EDGE : 0;
}

static gdouble servers(json_object *hive, const gchar *name, gdouble fallback)
{
    return ballast_setting_number_in(hive, name, "site",
                                     ballast_setting_number_in(hive, name, "engine", fallback));
}

/* HiveServer2 and Tez's application master each keep the first limit that they see, so a session
 * that raises it may get nothing by that. A session's value counts here only if it is lower than
 * the one in the server's own files. */
static gdouble find_limit(json_object *hive, gboolean tez)
{
    gdouble server = servers(hive, MAPREDUCE, DEFAULT);
    gdouble session = ballast_setting_number_in(hive, MAPREDUCE, "value", server);
    gdouble own = servers(hive, TEZ, 0);
    if (tez) {
        server = own > 0 ? own : server;
        session = ballast_setting_number_in(hive, TEZ, "value", own > 0 ? own : session);
    }
    return MIN(server, session);
}

static gdouble count(const BallastReading *reading, json_object *job)
{
    g_autoptr(GHashTable) works = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) joining = g_hash_table_new(NULL, NULL);
    gdouble counters = PER_JOB;
    BALLAST_OPERATORS (op, reading->graph->operators) {
        if (op->work->job != job)
            continue;
        counters += ballast_operator_is(op, "FileSinkDesc")     ? 2
                    : ballast_operator_is(op, "ReduceSinkDesc") ? 1 + per_edge(reading->hive)
                                                                : 1;
        if (ballast_operator_get(op, "large_side"))
            counters += g_hash_table_add(joining, (gpointer)op->vertex);
        if (g_hash_table_add(works, (gpointer)op->work))
            counters += 1 + (ballast_work_is(op->work, "map") ? PER_MAP : 0) +
                        ballast_json_number(op->work->json, "dummies");
    }
    return counters;
}

gdouble ballast_reading_spare_counters(const BallastReading *reading)
{
    gdouble spare = G_MAXINT32;
    BALLAST_EACH (job, ballast_json_get(reading->graph->json, "jobs")) {
        gdouble own =
            find_limit(reading->hive, ballast_json_is(job, "engine", "tez")) - count(reading, job);
        spare = MIN(spare, own);
    }
    return spare;
}

BallastCounters ballast_reading_describe_counters(const BallastReading *reading)
{
    /* Hive repeats what follows a union in each vertex that feeds it. */
    gdouble copies = 0;
    BALLAST_EACH (job, ballast_json_get(reading->graph->json, "jobs"))
        copies += ballast_json_number(job, "union_inputs");
    return (BallastCounters){
        .spare = MAX(ballast_reading_spare_counters(reading), 0),
        .copies = MAX(copies, 1),
        .per_edge = per_edge(reading->hive),
        .statistics = !ballast_setting_is(reading->hive, BALLAST_AUTOGATHER, "false"),
    };
}
