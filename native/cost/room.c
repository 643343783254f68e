#include "room.h"

#include "base/text.h"
#include "costs.h"

/*
 * The triggers that no move makes more likely to fire. Any other might fire, since a change of
 * writers can raise the counts of files and tasks.
 */
#define INDIFFERENT "(?is)\\s*(ELAPSED_TIME|EXECUTION_TIME|HDFS_BYTES_READ)\\b.*"
/* A partition has two folders while it is written, and one in the table. */
#define PARTITION_NAMES 3

/*
 * The most names that the candidate may use of HDFS's quota. The count of feeders is a guess, so
 * the added files are bounded by bytes instead: each needs a least size. Files count twice, since
 * two attempts of a task may have theirs at once.
 */
static gdouble count_names(const BallastJob *job, const BallastCandidate *candidate)
{
    gdouble added = ballast_job_most_bytes(job) / BALLAST_YIELD /
                    MAX(ballast_request_least_file_bytes(job->request), 1);
    return PARTITION_NAMES * job->partitions + 2 * (candidate->price.files + added);
}

void ballast_room_respect(const BallastJob *job, BallastCandidate *candidate)
{
    g_auto(BallastRoom) room = ballast_ask_room(job->facts->host, job->request->location);
    for (guint i = 0; i < room.triggers->len; i++) {
        g_autofree gchar *shown = ballast_text_printable(room.triggers->pdata[i]);
        if (!ballast_text_matches(shown, INDIFFERENT))
            ballast_candidate_refuse(candidate, BALLAST_CAUSE_LIMIT,
                                     "other writers might set off the workload trigger on %s",
                                     shown);
    }
    if (candidate->write.adds_files && room.names < count_names(job, candidate))
        ballast_candidate_refuse(
            candidate, BALLAST_CAUSE_LIMIT,
            "more files might pass HDFS's quota on names, of which %s are left",
            ballast_count(room.names).text);
}
