#include "target.h"

#include <string.h>

#include "base/text.h"
#include "evidence.h"

static void clear_past(gpointer data)
{
    BallastPastPartition *partition = data;
    g_free((gchar *)partition->name);
    g_strfreev(partition->values);
}

/* a=1/b=x%2Fy */
static GStrv parse_name(const gchar *name)
{
    GStrv values = g_strsplit(name, "/", -1);
    for (GStrv value = values; *value; value++) {
        g_autofree gchar *pair = *value;
        const gchar *escaped = strchr(pair, '=') ? strchr(pair, '=') + 1 : pair;
        gchar *plain = g_uri_unescape_string(escaped, NULL);
        *value = plain ? plain : g_strdup(escaped);
    }
    return values;
}

static GArray *read_past(BallastFacts *facts, GError **error)
{
    const BallastRequest *request = facts->request;
    GArray *past = g_array_new(FALSE, FALSE, sizeof(BallastPastPartition));
    g_array_set_clear_func(past, clear_past);
    if (request->temporary)
        return past;
    g_autoptr(GPtrArray) names = ballast_metastore_get_few_names(
        facts->metastore, request->db, request->table, facts->allowance.names, error);
    if (!names) {
        g_array_unref(past);
        return NULL;
    }
    for (guint i = 0; i < names->len; i++) {
        BallastPastPartition partition = {g_strdup(names->pdata[i]), parse_name(names->pdata[i])};
        if (g_strv_length(partition.values) == request->static_keys->len + request->keys->len)
            g_array_append_val(past, partition);
        else
            clear_past(&partition);
    }
    return past;
}

const GArray *ballast_target_list(BallastFacts *facts, GError **error)
{
    if (facts->request->closed)
        return ballast_no_evidence(error, "the user may not read %s.%s", facts->request->db,
                                   facts->request->table);
    if (!facts->past)
        facts->past = read_past(facts, error);
    if (facts->past && facts->past->len == 0)
        return ballast_no_evidence(error, "%s.%s has no partitions yet", facts->request->db,
                                   facts->request->table);
    return facts->past;
}

gboolean ballast_target_is_addressed(const BallastRequest *request,
                                     const BallastPastPartition *partition)
{
    for (guint i = 0; i < request->static_keys->len; i++) {
        if (!g_str_equal(g_array_index(request->static_keys, BallastKey, i).value,
                         partition->values[i]))
            return FALSE;
    }
    return TRUE;
}

gboolean ballast_target_is_dated(const BallastRequest *request, const GArray *past, guint key)
{
    for (guint i = 0; i < past->len; i++) {
        const gchar *value =
            g_array_index(past, BallastPastPartition, i).values[request->static_keys->len + key];
        gboolean year = (g_str_has_prefix(value, "19") || g_str_has_prefix(value, "20")) &&
                        strspn(value, "0123456789") >= 4;
        if (!year && !g_str_equal(value, request->hive.default_partition))
            return FALSE;
    }
    return TRUE;
}

gboolean ballast_target_is_single(BallastFacts *facts, guint key, gboolean *single, GError **error)
{
    BallastCount count;
    if (!ballast_count_key(facts, key, &count, error))
        return FALSE;
    *single = count.likely == 1;
    return TRUE;
}

typedef struct {
    gdouble rows;
    gdouble bytes;
    gboolean sure; /* of `rows`, as the rows that will be written */
    const gchar *doubt;
} Input;

static gboolean measure_input(BallastFacts *facts, Input *input, GError **error)
{
    const BallastRequest *request = facts->request;
    *input = (Input){0, request->input_bytes, request->sources->len > 0,
                     request->sources->len > 0 ? NULL : "its rows could not be traced to a source"};
    for (guint i = 0; i < request->sources->len; i++) {
        const BallastSource *source = ballast_request_source(request, i);
        const BallastSourceSize *size = ballast_facts_get_size(facts, source, error);
        if (!size)
            return FALSE;
        input->rows += size->rows;
        input->sure = input->sure && size->counted && !source->filtered &&
                      source->relation <= BALLAST_RELATION_JOINED;
        const gchar *own = source->relation != BALLAST_RELATION_SAME
                               ? "statistics do not show how many groups there are"
                           : source->filtered ? BALLAST_FILTERED
                           : size->counted    ? NULL
                                              : BALLAST_NO_ROW_COUNT;
        input->doubt = BALLAST_OR(input->doubt, BALLAST_OR(source->doubt, own));
    }
    if (!input->sure) {
        if (input->rows > request->rows)
            input->bytes *= request->rows / input->rows;
        input->rows = request->rows;
    }
    return TRUE;
}

/* Data that is unlike the past in size is probably unlike it in shape. */
static gdouble trust_fit(gdouble past_rows, const Input *input)
{
    gdouble ratio = MAX(past_rows, input->rows) / MAX(MIN(past_rows, input->rows), 1);
    if (!input->sure)
        return ratio <= 4 ? 0.6 : 0.45;
    return ratio <= 1.25 ? 1 : ratio <= 2 ? 0.8 : ratio <= 4 ? 0.55 : 0.4;
}

static GStrv listed_values(const BallastRequest *request, const BallastProfile *profile,
                           GStrv values)
{
    GStrv listed = g_new0(gchar *, request->keys->len + 1);
    for (guint i = 0; i < request->keys->len; i++)
        listed[i] =
            g_strdup(profile->any_value >> i & 1 ? "" : values[request->static_keys->len + i]);
    return listed;
}

/* The past bounds nothing; the margin is for growth. */
static BallastCount count_past(guint partitions, guint loads)
{
    gdouble count = (gdouble)partitions / loads;
    return (BallastCount){0, count, 1.5 * count + 10};
}

gboolean ballast_target_weigh(BallastFacts *facts, const GPtrArray *names, guint loads,
                              BallastProfile *profile, GError **error)
{
    const BallastRequest *request = facts->request;
    if (ballast_request_is_small(request) || names->len > facts->allowance.partitions) {
        profile->confidence = 0;
        profile->shares_doubt =
            "the table has too many partitions to read for a statement of this size";
        profile->count = count_past(names->len, loads);
        return TRUE;
    }
    Input input;
    if (!measure_input(facts, &input, error))
        return FALSE;
    g_autoptr(GPtrArray) partitions = ballast_metastore_get_partitions(
        facts->metastore, request->db, request->table, names, error);
    if (!partitions)
        return FALSE;

    /* Rows and sizes do not mix, so one partition without a fresh count means sizes for all. */
    gboolean by_rows = TRUE;
    for (guint i = 0; i < partitions->len; i++) {
        const BallastCounts *counts = &((BallastPartition *)partitions->pdata[i])->counts;
        by_rows = by_rows && (counts->rows > 0 || counts->bytes <= 0 || counts->accurate);
    }
    gboolean stale = FALSE;
    for (guint i = 0; i < partitions->len; i++) {
        const BallastPartition *partition = partitions->pdata[i];
        gint64 weight = by_rows ? partition->counts.rows : partition->counts.bytes;
        stale = stale || !partition->counts.accurate;
        if (weight > 0 &&
            g_strv_length(partition->values) == request->static_keys->len + request->keys->len)
            ballast_profile_add(profile, listed_values(request, profile, partition->values),
                                (gdouble)weight, 1);
    }
    if (profile->parts->len == 0) {
        ballast_no_evidence(error, "the partitions of %s.%s have no statistics", request->db,
                            request->table);
        return FALSE;
    }
    gdouble past_rows = profile->rows / loads;
    profile->confidence *= by_rows ? trust_fit(past_rows, &input) * (stale ? 0.85 : 1) : 0.5;
    if (loads > 1)
        ballast_profile_expect_unforeseen(profile);
    profile->bytes = input.bytes;
    profile->rows_doubt = input.doubt;
    if (request->keys_vary)
        profile->shares_doubt = "its keys may not repeat, so they need not fall as they did before";
    profile->count = count_past(partitions->len, loads);
    gboolean alike = by_rows && !input.sure && trust_fit(past_rows, &input) > 0.5;
    ballast_profile_finish(profile, alike ? past_rows : MAX(input.rows, 1));
    return TRUE;
}
