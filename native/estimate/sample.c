/* Blocks from across the source, read by the host through the statement's filters and keys. It is
 * the dearest evidence, and the only kind that shows a hot string on a first load. */
#include <math.h>

#include "base/text.h"
#include "evidence.h"
#include "groups.h"

#define MAX_MILLIS 3000
#define ENOUGH_BLOCKS 1000
/* A reducer's share must be known more closely, the more of them run at once. */
#define BLOCKS_PER_SLOT 256
#define ENOUGH_ROWS 2000 /* that pass the filters */
#define FEW_ROWS 30

static json_object *ask(BallastFacts *facts, const BallastSource *source, GError **error)
{
    const BallastRequest *request = facts->request;
    gdouble bytes = 0;
    for (guint i = 0; i < request->sources->len; i++)
        bytes += ballast_request_source(request, i)->bytes;
    /* A union's sources share the budget, the small ones not too poorly. */
    gdouble share = (1.0 / request->sources->len + (bytes > 0 ? source->bytes / bytes : 1)) / 2;
    gdouble millis_left = (gdouble)(facts->deadline - g_get_monotonic_time()) / 1000;

    g_autoptr(json_object) question = json_object_new_object();
    ballast_json_set_count(question, "source", source->index);
    ballast_json_set_count(question, "bytes", (gdouble)request->settings.sample_bytes * share);
    ballast_json_set_count(question, "millis", MIN(MAX_MILLIS * share, millis_left / 2));
    gboolean for_slots = ballast_request_fixed_reducers(request) == 0 && request->hive.slots > 0 &&
                         request->settings.min_bytes > 0 &&
                         request->input_bytes >= (gdouble)request->settings.min_bytes;
    if (for_slots)
        ballast_json_set_count(question, "blocks", MAX(request->hive.slots, 4) * BLOCKS_PER_SLOT);
    return ballast_facts_ask(facts, BALLAST_CALL_SAMPLE, question, error);
}

static void add_to_totals(BallastFacts *facts, json_object *reply)
{
    static const gchar *const fields[] = {"rows", "blocks", "bytes", "millis"};
    if (!facts->sample)
        facts->sample = json_object_new_object();
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        ballast_json_set_count(facts->sample, fields[i],
                               ballast_json_number(facts->sample, fields[i]) +
                                   ballast_json_number(reply, fields[i]));
}

/* It shows no partition, but it does show that the rows are few. */
static BallastProfile *new_empty(const BallastSource *source, json_object *reply)
{
    BallastProfile *profile = ballast_profile_new("sample", 0);
    gdouble share = 1 / MAX(ballast_json_number(reply, "rows"), 1);
    profile->rows = profile->unforeseen_rows = ballast_json_number(reply, "source_rows") * share;
    profile->bytes = source->bytes * share;
    profile->count.most = INFINITY;
    profile->rows_doubt = profile->shares_doubt = "no sampled row passed the statement's filters";
    return profile;
}

BallastProfile *ballast_evidence_sample(BallastFacts *facts, const BallastSource *source,
                                        GError **error)
{
    const BallastRequest *request = facts->request;
    if (request->settings.sample_bytes == 0)
        return ballast_no_evidence(error, "sampling is off");
    facts->wants_sample = !request->authorized;
    if (!request->authorized)
        return ballast_no_evidence(error, "nothing is sampled before the user is authorized");
    g_autoptr(json_object) reply = ask(facts, source, error);
    if (!reply)
        return NULL;
    add_to_totals(facts, reply);

    g_autoptr(BallastProfile) profile = ballast_profile_new("sample", 1);
    json_object *keys = ballast_json_get(reply, "keys");
    gdouble seen = 0;
    profile->of_groups = ballast_json_flag(reply, "grouped");
    /* In a source that is ordered by the key, a block is one observation, however many rows. */
    gdouble rows = ballast_json_number(reply, "rows");
    gboolean coarse = ballast_json_number(reply, "coverage") < 1 &&
                      ballast_json_number(reply, "runs") < ENOUGH_ROWS &&
                      ballast_json_number(reply, "blocks") < ENOUGH_BLOCKS;
    gdouble per_look = coarse ? MAX(rows / MAX(ballast_json_number(reply, "blocks"), 1), 1) : 1;
    BallastGroups all = {0};
    for (guint i = 0; i < ballast_json_length(keys); i++) {
        json_object *key = ballast_json_at(keys, i);
        json_object *values = ballast_json_get(key, "values");
        seen += ballast_json_number(key, "seen");
        gdouble written =
            profile->of_groups
                ? ballast_groups_add(&all, key, ballast_json_number(reply, "coverage"))
                : ballast_json_number(key, "rows");
        if (ballast_json_length(values) == request->keys->len)
            ballast_profile_add(profile, ballast_json_strv(values), written,
                                floor(ballast_json_number(key, "seen") / per_look + 0.5));
    }
    gdouble unlisted = ballast_json_number(reply, "unlisted_rows");
    profile->unforeseen_rows += unlisted;
    profile->rows += unlisted;

    gboolean whole = ballast_json_flag(reply, "whole") && unlisted == 0;
    if (!whole && seen == 0)
        return new_empty(source, reply);
    if (!whole) {
        profile->confidence = seen < ENOUGH_ROWS ? 0.5 : coarse ? 0.65 : 0.95;
        ballast_profile_expect_unforeseen(profile);
        if (!ballast_groups_are_close(&all))
            profile->rows_doubt = profile->shares_doubt =
                "a sample met many groups of the GROUP BY only once, so it cannot count them";
        if (seen < FEW_ROWS)
            profile->rows_doubt = profile->shares_doubt = "few sampled rows passed the filters";
    }
    gdouble count = profile->parts->len;
    profile->count = (BallastCount){count, count, whole ? count : INFINITY};
    profile->complete = TRUE;
    profile->bytes =
        source->bytes * MIN(profile->rows / MAX(ballast_json_number(reply, "source_rows"), 1), 1);
    profile->origin = g_strdup_printf(
        whole ? "from all %s source rows" : "from a sample of %s rows", ballast_count(rows).text);
    ballast_profile_finish(profile, profile->rows);
    return g_steal_pointer(&profile);
}
