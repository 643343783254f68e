/*
 * Evidence from a sample: the host reads blocks from across the source, and puts their rows through
 * the statement's filters and keys. It is the dearest evidence, and the only kind that shows a hot
 * string on a first load.
 */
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
#define UNCOUNTED_GROUPS                                                                           \
    "a sample met many groups of the GROUP BY only once, so it cannot count them"

/* A glance is a sample of so few blocks that it costs even a short statement next to nothing. */
#define GLANCE_BLOCKS 64
#define GLANCE_BYTES (1 << 20)
/* If a source is ordered by the key, a block has at most this many runs of rows with one key. */
#define ORDERED_RUNS 2
/* A glance is taken to have met most keys if at most this share of them were met only once. */
#define MOST_LONE_KEYS 0.25

static BallastSample *ask(BallastFacts *facts, const BallastSource *source, gboolean glance,
                          GError **error)
{
    const BallastRequest *request = facts->request;
    gdouble bytes = 0;
    for (guint i = 0; i < request->sources->len; i++)
        bytes += ballast_request_source(request, i)->bytes;
    /*
     * A union's sources share the budget: half equally and half by size, so small ones get enough.
     */
    gdouble share = (1.0 / request->sources->len + (bytes > 0 ? source->bytes / bytes : 1)) / 2;
    gdouble millis_left = (gdouble)(facts->deadline - g_get_monotonic_time()) / 1000;

    gboolean for_slots = ballast_request_fixed_reducers(request) == 0 && request->hive.slots > 0 &&
                         request->settings.min_bytes > 0 &&
                         request->input_bytes >= (gdouble)request->settings.min_bytes;
    BallastSampleSize most = {
        .bytes =
            MIN((gdouble)request->settings.sample_bytes * share, glance ? GLANCE_BYTES : INFINITY),
        .millis = MIN(MAX_MILLIS * share, millis_left / 2),
        .blocks = glance      ? GLANCE_BLOCKS
                  : for_slots ? MAX(request->hive.slots, 4) * BLOCKS_PER_SLOT
                              : 0,
    };
    return ballast_ask_sample(facts->host, source, &most, glance, error);
}

/* A column that the sample could not measure keeps the length that the plan gave it. */
static void add_lengths(BallastFacts *facts, const BallastSource *source,
                        const BallastSample *sample)
{
    const GArray *lengths = sample->lengths;
    if (!lengths || source->relation == BALLAST_RELATION_LOOKUP)
        return;
    gdouble unmeasured = MAX(source->texts.count - lengths->len, 0);
    gdouble bytes = source->texts.bytes * unmeasured / MAX(source->texts.count, 1);
    for (guint i = 0; i < lengths->len; i++)
        bytes += g_array_index(lengths, gdouble, i);
    facts->sampled_bytes += source->bytes;
    facts->sampled_work +=
        sample->source_rows * ballast_bulk_row_bytes(&facts->request->bulk, bytes);
}

static void add_to_totals(BallastFacts *facts, const BallastSource *source,
                          const BallastSample *sample)
{
    add_lengths(facts, source, sample);
    facts->samples++;
    facts->sampled.rows += sample->read.rows;
    facts->sampled.blocks += sample->read.blocks;
    facts->sampled.bytes += sample->read.bytes;
    facts->sampled.millis += sample->read.millis;
}

/*
 * The profile of a sample in which no row passed the filters. It shows no partition, but it does
 * show that the rows are few.
 */
static BallastProfile *new_empty(const BallastSource *source, const BallastSample *sample)
{
    BallastProfile *profile = ballast_profile_new("sample", 0);
    gdouble share = 1 / MAX(sample->read.rows, 1);
    profile->rows = profile->unforeseen_rows = sample->source_rows * share;
    profile->bytes = source->bytes * share;
    profile->count.most = INFINITY;
    profile->rows_doubt = profile->shares_doubt = "no sampled row passed the statement's filters";
    return profile;
}

static gdouble count_seen(const BallastSample *sample)
{
    gdouble seen = 0;
    for (guint i = 0; i < sample->keys->len; i++)
        seen += ballast_sample_key(sample, i)->seen;
    return seen;
}

static BallastProfile *new_profile(const BallastRequest *request, const BallastSource *source,
                                   const BallastSample *sample, gboolean glance)
{
    g_autoptr(BallastProfile) profile = ballast_profile_new("sample", 1);
    gdouble seen = count_seen(sample);
    profile->of_groups = sample->grouped;
    /* In a source that is ordered by the key, a block is one observation, however many rows. */
    gdouble rows = sample->read.rows;
    gboolean coarse = sample->coverage < 1 &&
                      sample->runs < (glance ? ORDERED_RUNS * GLANCE_BLOCKS : ENOUGH_ROWS) &&
                      sample->read.blocks < ENOUGH_BLOCKS;
    gdouble per_look = coarse ? MAX(rows / MAX(sample->read.blocks, 1), 1) : 1;
    BallastGroups all = {0};
    for (guint i = 0; i < sample->keys->len; i++) {
        const BallastSampleKey *key = ballast_sample_key(sample, i);
        gdouble written =
            profile->of_groups ? ballast_groups_add(&all, key, sample->coverage) : key->rows;
        if (g_strv_length(key->values) == request->keys->len)
            ballast_profile_add(profile, g_strdupv(key->values), written,
                                floor(key->seen / per_look + 0.5));
    }
    gdouble unlisted = sample->unlisted_rows;
    profile->unforeseen_rows += unlisted;
    profile->rows += unlisted;

    gboolean whole = sample->whole && unlisted == 0;
    if (!whole && seen == 0)
        return new_empty(source, sample);
    if (!whole) {
        profile->confidence = seen < ENOUGH_ROWS ? 0.5 : coarse ? 0.65 : 0.95;
        ballast_profile_expect_unforeseen(profile);
        if (!ballast_groups_are_close(&all))
            profile->rows_doubt = profile->shares_doubt = UNCOUNTED_GROUPS;
        if (seen < FEW_ROWS)
            profile->rows_doubt = profile->shares_doubt = "few sampled rows passed the filters";
    }
    gdouble count = profile->parts->len;
    profile->count = (BallastCount){count, count, whole ? count : INFINITY};
    profile->complete = TRUE;
    profile->bytes = source->bytes * MIN(profile->rows / MAX(sample->source_rows, 1), 1);
    profile->origin = g_strdup_printf(
        whole ? "from all %s source rows" : "from a sample of %s rows", ballast_count(rows).text);
    ballast_profile_finish(profile, profile->rows);
    return g_steal_pointer(&profile);
}

/*
 * The most that the source may give the table, in bytes of input. Rows that pass the filters may
 * lie unseen between two sampled blocks. This allows for a stretch of three such gaps, since a
 * longer one would hardly be missed.
 */
static gdouble bound_bytes(const BallastSource *source, const BallastSample *sample)
{
    BallastGroups groups = {0};
    gdouble listed = 0;
    for (guint i = 0; i < sample->keys->len; i++) {
        listed += ballast_sample_key(sample, i)->rows;
        ballast_groups_add(&groups, ballast_sample_key(sample, i), sample->coverage);
    }
    gdouble rows = sample->grouped ? groups.most : 2 * listed;
    return source->bytes * (rows / MAX(sample->source_rows, 1) + 3 / MAX(sample->read.blocks, 1));
}

static gboolean has_most_keys(const BallastProfile *profile)
{
    gdouble lone = 0;
    for (guint i = 0; i < profile->parts->len; i++)
        lone += ballast_profile_part(profile, i)->seen <= 1;
    return lone <= MOST_LONE_KEYS * profile->parts->len;
}

/*
 * A statement that writes too little to gain by a move needs only its count of partitions, and a
 * glance may be enough for that. Returns the glance's profile, or NULL if a full sample is needed.
 */
static BallastProfile *take_glance(BallastFacts *facts, const BallastSource *source)
{
    const BallastRequest *request = facts->request;
    gboolean small = ballast_request_is_small(request);
    gboolean shrinks = source->relation == BALLAST_RELATION_GROUPED ||
                       (source->relation == BALLAST_RELATION_SAME && source->filtered);
    if (request->settings.min_bytes == 0 || source->bytes <= GLANCE_BYTES || !(small || shrinks))
        return NULL;
    g_autoptr(BallastSample) sample = ask(facts, source, TRUE, NULL);
    if (!sample)
        return NULL;
    add_to_totals(facts, source, sample);
    g_autoptr(BallastProfile) profile = new_profile(request, source, sample, TRUE);
    if (sample->whole)
        return g_steal_pointer(&profile);
    if (!small &&
        bound_bytes(source, sample) * request->sources->len >= (gdouble)request->settings.min_bytes)
        return NULL;
    gdouble seen = count_seen(sample);
    /* So few rows meet a rare group once at most, whether it has one row or thousands. */
    if (profile->of_groups && profile->rows > seen)
        profile->rows_doubt = UNCOUNTED_GROUPS;
    if (seen >= FEW_ROWS)
        return has_most_keys(profile) ? g_steal_pointer(&profile) : NULL;
    facts->rare_rows += (seen + 1) * sample->source_rows / MAX(sample->read.rows, 1);
    return g_steal_pointer(&profile);
}

/* An UPDATE's deletes take one of two slots, so its rows have one writer however they are shared.
 */
static gboolean has_one_writer(const BallastRequest *request)
{
    return request->deleters > 0 && request->hive.slots > 0 && request->hive.slots <= 2 &&
           request->settings.min_bytes > 0 && ballast_request_fixed_reducers(request) == 0;
}

static BallastProfile *estimate(BallastFacts *facts, const BallastSource *source, GError **error)
{
    const BallastRequest *request = facts->request;
    if (request->settings.sample_bytes == 0)
        return ballast_no_evidence(error, "sampling is off");
    if (request->sources->len > facts->allowance.samples)
        return ballast_no_evidence(error, "it has too many sources to sample for its size");
    if (has_one_writer(request) && isfinite(facts->most_partitions))
        return ballast_no_evidence(error, "with one slot for its writers, a sample would not pay");
    facts->wants_sample = !request->authorized;
    if (!request->authorized)
        return ballast_no_evidence(error, "nothing is sampled before the user is authorized");
    BallastProfile *glanced = take_glance(facts, source);
    if (glanced)
        return glanced;
    g_autoptr(BallastSample) sample = ask(facts, source, FALSE, error);
    if (!sample)
        return NULL;
    add_to_totals(facts, source, sample);
    return new_profile(request, source, sample, FALSE);
}

const BallastEvidence ballast_evidence_sample = {.of_source = estimate, .sees_filters = TRUE};
