#include "swap.h"

#include "decide/lines.h"
#include "decide/predict.h"
#include "decide/steps.h"
#include "model/text.h"

gboolean ballast_swap_estimate(BallastDecision *decision, GError **error)
{
    if (decision->estimate.profile || decision->estimate.lacking)
        return TRUE;
    if (!ballast_estimate(decision->facts, FALSE, &decision->estimate, error) ||
        !ballast_guardrails_find_runaway(decision, error))
        return FALSE;
    ballast_guardrails_raise(decision);
    return TRUE;
}

/* One reducer of a branch may get what all of Hive's writers shared, and may count each bucket
 * where they did not. What stock Hive would run must not fail. */
static gdouble need_per_node(const BallastDecision *decision)
{
    const BallastRequest *request = decision->request;
    BallastShape shape = request->stock.shape;
    gdouble width = MAX(request->buckets, 1);
    gdouble each =
        MAX(request->hive.partitions_per_node.value, decision->raises.partitions_per_node);
    gdouble all = MAX(request->hive.partitions.value, decision->raises.partitions) * width;
    gdouble shared = shape == BALLAST_SHAPE_BUCKET_LOCKED
                         ? each * width
                         : each * ballast_predict_writers(request, &request->stock);
    return MIN(MAX(MIN(shared, all), each), G_MAXINT32);
}

const gchar *ballast_swap_order(const BallastDecision *decision, const BallastGain *gain,
                                json_object *plan, json_object *reply)
{
    const BallastRequest *request = decision->request;
    const BallastHive *hive = &request->hive;
    if (request->no_change)
        return request->no_change;
    if (request->settings.split != BALLAST_SPLIT_APPLY || !ballast_decision_may_act(decision))
        return "the settings ask only for advice";
    if (decision->runaway ||
        decision->estimate.count.likely > MAX(hive->partitions.value, decision->raises.partitions))
        return "it is expected to pass the limit on partitions";
    if (hive->partitions_per_node.users &&
        need_per_node(decision) > hive->partitions_per_node.value)
        return "a branch might pass the limit on each task's partitions that the session sets";
    if (!gain->worthwhile)
        return "it is not predicted to gain";

    json_object *order = ballast_json_add_object(ballast_json_get(reply, "changes"), "split");
    json_object_object_add(order, "plan", json_object_get(plan));
    ballast_json_set_count(order, "per_node", need_per_node(decision));
    /* The bridge holds the branches together to this, or to the session's limit if higher. */
    ballast_json_set_count(order, "partitions", decision->raises.partitions);
    ballast_json_set_count(order, "files", decision->raises.files);
    return NULL;
}

/* The limit on files is for the whole job, and no branch knows how many the others make. */
static void raise_files(const BallastDecision *decision, json_object *order, json_object *reply)
{
    json_object *limits = ballast_json_get(ballast_json_get(reply, "changes"), "limits");
    json_object *record = ballast_json_get(reply, "record");
    gdouble files = ballast_json_number(order, "files");
    if (!limits || files <= decision->raises.files)
        return;
    ballast_json_set_count(limits, decision->request->hive.files.name, files);
    json_object_object_add(record, "limits", json_object_get(limits));
}

void ballast_swap_report(const BallastDecision *decision, json_object *section, json_object *reply)
{
    const BallastRequest *request = decision->request;
    json_object *order = ballast_json_get(section, "applied");
    json_object *plan = ballast_json_get(order, "plan");
    json_object *record = ballast_json_get(reply, "record");
    gdouble branch = ballast_json_number(section, "branch");
    guint branches = ballast_json_length(ballast_json_get(plan, "ranges"));
    if (branches == 0)
        return;
    ballast_json_set_count(record, "split_branch", branch);
    if (!decision->worthwhile) {
        g_autofree gchar *reason =
            g_strdup_printf("it is one of %u branches of a split plan, and is not routed: %s",
                            branches, decision->reason);
        ballast_json_set_text(record, "outcome", request->explain ? "advised" : "applied");
        ballast_json_set_text(record, "cause", "split");
        ballast_json_set_text(record, "reason", reason);
    }
    /* The user wrote one insert, and is told of one. */
    json_object *lines = ballast_json_add_list(reply, "lines");
    if (branch != 1)
        return;
    raise_files(decision, order, reply);
    json_object_object_add(plan, "applied", json_object_new_boolean(!request->explain));
    json_object_object_add(record, "split", json_object_get(plan));
    ballast_say(lines,
                "%s.%s: %s as a multi-insert over %u ranges, the largest with %s of the rows",
                request->db, request->table, request->explain ? "would run" : "runs", branches,
                ballast_percent(ballast_json_number(plan, "largest_share")).text);
}
