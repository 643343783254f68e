#include "estimate.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "evidence.h"

/*
 * A profile with less confidence than this is not used for routing. The bar is low because a wrong
 * routing costs little: keys that it misses are hashed, as in stock Hive.
 */
#define USABLE 0.2
/* From this confidence on, a profile that shows the skew makes dearer evidence needless. */
#define CONVINCING 0.7
#define MAX_UNFORESEEN 0.05
/* Below this confidence, the user is told that the shares are a guess. */
#define TELLING 0.4
/* A LIMIT keeps the shares of partitions only if it keeps this many rows for each. */
#define ROWS_PER_PARTITION 10

/* Limits are raised for this many times the likely partitions, where nothing bounds them closely,
 * and for this many more for each key that a sample met only once. */
#define ROOM 2
#define ROOM_PER_RARE_KEY 25

#define ENTRY(name) &ballast_evidence_##name,
static const BallastEvidence *const KINDS[] = {BALLAST_EVIDENCE(ENTRY)};

/* How far a source's shares carry over to the rows that are written, by BallastRelation. */
static const gdouble CARRIES[] = {1, 0.85, 0.75, 0.7, 0};
#define CARRIES_PAST_FILTER 0.6

typedef struct {
    BallastFacts *facts;
    BallastProfile *best;
    GPtrArray *of_sources; /* the best profile of each source so far, or NULL */
    guint sampled;         /* how many sources have a sample that shows the rows they give */
    gchar *absence;        /* why the last kind to be tried gave nothing */
} Search;

static void free_profile(gpointer profile)
{
    if (profile)
        ballast_profile_free(profile);
}

static void clear_search(Search *self)
{
    free_profile(self->best);
    g_ptr_array_unref(self->of_sources);
    g_free(self->absence);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

static gboolean is_convincing(const BallastProfile *profile, gdouble ceiling)
{
    return profile && profile->confidence >= CONVINCING * ceiling &&
           profile->unforeseen_rows <= MAX_UNFORESEEN * profile->rows &&
           (profile->complete || ballast_profile_is_skewed(profile));
}

/*
 * Keeps the more confident of two profiles, and frees the other. `offer` wins a tie, since it comes
 * from a dearer kind of evidence.
 */
static void keep_better(BallastProfile **best, BallastProfile *offer)
{
    if (*best && (*best)->confidence > offer->confidence) {
        ballast_profile_free(offer);
        return;
    }
    free_profile(*best);
    *best = offer;
}

static gboolean note_absence(Search *self, GError **cause, GError **error)
{
    if (*cause) {
        g_free(self->absence);
        self->absence = g_strdup((*cause)->message);
    }
    return ballast_tolerate_absence(cause, error);
}

static BallastProfile *try_source(BallastFacts *facts, const BallastEvidence *kind,
                                  const BallastSource *source, GError **error)
{
    const BallastRequest *request = facts->request;
    for (guint key = 0; key < request->keys->len; key++) {
        if (!source->traces[key].traced)
            return ballast_no_evidence(error, "%s cannot be computed from the columns of %s.%s",
                                       ballast_request_key(request, key)->name, source->db,
                                       source->table);
    }
    BallastProfile *profile = kind->of_source(facts, source, error);
    if (!profile)
        return NULL;
    profile->confidence *= CARRIES[source->relation];
    if (source->filtered && source->columns->len > 0 &&
        (!kind->sees_filters || source->pruned_later))
        profile->confidence *= CARRIES_PAST_FILTER;
    if (source->filtered && !kind->sees_filters)
        profile->rows_doubt = BALLAST_FILTERED;
    profile->rows_doubt = BALLAST_OR(source->doubt, profile->rows_doubt);
    if (source->pruned_later)
        profile->shares_doubt = source->doubt;
    if (source->relation != BALLAST_RELATION_SAME || source->doubt)
        profile->count.least = 0;
    if (source->relation == BALLAST_RELATION_LOOKUP)
        profile->shares_doubt = "the key comes from the small side of a join";
    if (source->relation == BALLAST_RELATION_GROUPED && !profile->of_groups) {
        profile->confidence = 0;
        profile->shares_doubt = "the rows of a source do not show how many groups they make";
    }
    return profile;
}

/*
 * Scales `profile` to the sample's count of rows. Statistics may know the shares better, but only a
 * sample has been through the filters.
 */
static void take_size(BallastProfile *profile, const BallastProfile *sampled)
{
    if (!profile || !profile->rows_doubt || sampled->rows <= 0)
        return;
    ballast_profile_finish(profile, sampled->rows);
    profile->bytes = sampled->bytes;
    profile->rows_doubt = sampled->rows_doubt;
}

/*
 * One profile for all sources, or NULL if any lacks one. It names the evidence of the source with
 * the most rows.
 */
static BallastProfile *merge_sources(const GPtrArray *profiles)
{
    const BallastProfile *largest = NULL;
    for (guint i = 0; i < profiles->len; i++) {
        const BallastProfile *profile = profiles->pdata[i];
        if (!profile)
            return NULL;
        largest = !largest || profile->rows > largest->rows ? profile : largest;
    }
    if (!largest)
        return NULL;
    BallastProfile *merged = ballast_profile_new(largest->evidence, 1);
    merged->origin = g_strdup(largest->origin);
    merged->complete = TRUE;
    for (guint i = 0; i < profiles->len; i++)
        ballast_profile_merge(merged, profiles->pdata[i]);
    ballast_profile_finish(merged, merged->rows);
    if (profiles->len > 1 && merged->rows_doubt && !merged->shares_doubt)
        merged->shares_doubt = "it is not known how many rows each branch of the union gives";
    return merged;
}

static gboolean try_kind(Search *self, const BallastEvidence *kind, GError **error)
{
    const BallastRequest *request = self->facts->request;
    g_autoptr(GError) cause = NULL;
    for (guint i = 0; kind->of_source && i < request->sources->len; i++) {
        const BallastSource *source = ballast_request_source(request, i);
        BallastProfile **best = (BallastProfile **)&self->of_sources->pdata[i];
        if (is_convincing(*best, CARRIES[source->relation]))
            continue;
        BallastProfile *profile = try_source(self->facts, kind, source, &cause);
        if (profile && kind->sees_filters && source->relation != BALLAST_RELATION_LOOKUP &&
            (source->relation != BALLAST_RELATION_GROUPED || profile->of_groups)) {
            take_size(*best, profile);
            self->sampled++;
        }
        if (profile)
            keep_better(best, profile);
        if (!note_absence(self, &cause, error))
            return FALSE;
    }
    BallastProfile *offer =
        kind->of_source ? merge_sources(self->of_sources) : kind->of_insert(self->facts, &cause);
    if (offer && self->sampled == request->sources->len && kind->sees_filters)
        take_size(self->best, offer);
    if (offer)
        keep_better(&self->best, offer);
    return note_absence(self, &cause, error);
}

/* Whether a small statement could pass a limit that only its target's partitions would foretell. */
static gboolean needs_target(const Search *self)
{
    const BallastRequest *request = self->facts->request;
    g_autoptr(BallastProfile) of_sources = merge_sources(self->of_sources);
    gdouble rows = request->rows > 0 ? request->rows : request->input_bytes;
    return !(of_sources && of_sources->complete) &&
           MIN(rows, ballast_request_most_rows(request)) * MAX(request->buckets, 1) >
               request->hive.partitions_per_node.value;
}

/* Even a short listing takes the metastore longer, the more partitions the table has. So where only
 * the count is wanted, the target comes last. */
static gboolean try_kinds(Search *self, gboolean count_only, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(KINDS) && !is_convincing(self->best, 1); i++) {
        if (!(count_only && KINDS[i]->lists_target) && !try_kind(self, KINDS[i], error))
            return FALSE;
    }
    gboolean last = count_only && !is_convincing(self->best, 1) && needs_target(self);
    for (gsize i = 0; last && i < G_N_ELEMENTS(KINDS); i++) {
        if (KINDS[i]->lists_target && !try_kind(self, KINDS[i], error))
            return FALSE;
    }
    return TRUE;
}

/*
 * Combines the profile's count of partitions with the estimate's, keeping the tighter bounds. What
 * the target held before does not truly bound today's insert, so such a profile's upper bound is
 * used only if there is no other.
 */
static void add_count(BallastEstimate *self, const BallastProfile *profile)
{
    BallastCount *count = &self->count;
    gboolean bounds = profile->complete || isinf(count->most);
    count->least = MAX(count->least, profile->count.least);
    count->most = MAX(bounds ? MIN(count->most, profile->count.most) : count->most, count->least);
    gboolean lists_all = profile->unforeseen_rows <= MAX_UNFORESEEN * profile->rows;
    gdouble likely = lists_all ? profile->count.likely : MAX(profile->count.likely, count->likely);
    count->likely = CLAMP(likely, count->least, count->most);
}

static gboolean fits_as_it_is(const BallastRequest *request, const BallastCount *count)
{
    return count->most * MAX(request->buckets, 1) <= request->hive.partitions_per_node.value;
}

static gboolean settles_limits(const BallastRequest *request, const BallastCount *count)
{
    gdouble ceiling = (gdouble)request->settings.max_partitions;
    return fits_as_it_is(request, count) || count->least > ceiling ||
           (count->likely > 0 && count->most <= MIN(ceiling, ROOM * count->likely));
}

/*
 * The count of partitions that the limits must allow for. That is the whole upper bound, however
 * loose, unless the data itself was seen or the evidence is convincing. The last run is not enough,
 * since a backfill may follow it.
 */
static gdouble find_reach(const BallastEstimate *self)
{
    const BallastProfile *profile = self->profile;
    gboolean seen = profile && (profile->complete || profile->confidence >= CONVINCING);
    if (self->count.likely <= 0 || self->recalled || (!seen && isfinite(self->count.most)))
        return self->count.most;
    gdouble rare = 0;
    for (guint i = 0; profile && profile->unforeseen_rows > 0 && i < profile->parts->len; i++)
        rare += ballast_profile_part(profile, i)->seen <= 1;
    return MIN(self->count.most, ROOM * self->count.likely + ROOM_PER_RARE_KEY * rare);
}

static gchar *describe_lack(const BallastRequest *request, const Search *search)
{
    GString *text = g_string_new("no evidence shows how large the partitions are");
    if (search->best && search->best->confidence == 0 && search->best->shares_doubt)
        g_string_append_printf(text, " (%s)", search->best->shares_doubt);
    else if (search->absence)
        g_string_append_printf(text, " (%s)", search->absence);
    g_string_append(text, ". Statistics on an earlier load of the table would help");
    if (request->settings.sample_bytes == 0)
        g_string_append(text, ", as would ballast.sample.bytes above 0");
    return g_string_free(text, FALSE);
}

static void limit_count(BallastCount *count, gdouble rows)
{
    *count =
        (BallastCount){MIN(count->least, rows), MIN(count->likely, rows), MIN(count->most, rows)};
}

static void limit_profile(BallastProfile *profile, gdouble rows, gdouble input_bytes)
{
    if (!profile || profile->rows <= rows)
        return;
    profile->bytes = (profile->bytes > 0 ? profile->bytes : input_bytes) * rows / profile->rows;
    ballast_profile_finish(profile, rows);
    profile->shares_doubt = "a LIMIT keeps whichever rows come first";
    if (rows < (gdouble)ROWS_PER_PARTITION * profile->parts->len)
        profile->confidence = 0;
}

gboolean ballast_estimate(BallastFacts *facts, gboolean count_only, BallastEstimate *self,
                          GError **error)
{
    const BallastRequest *request = facts->request;
    *self = (BallastEstimate){.count = ballast_count_from_plan(request)};
    gdouble limit = ballast_request_most_rows(request);
    /*
     * Use the plan's own statistics if they suffice: a connection to the metastore would be most of
     * what a small statement pays.
     */
    gboolean known = count_only && self->count.likely > 0 && fits_as_it_is(request, &self->count);
    if (!known && !ballast_count_from_columns(facts, &self->count, error))
        return FALSE;
    self->from_columns = self->count.likely > 0;
    limit_count(&self->count, limit);
    self->bound = self->reach = facts->most_partitions = self->count.most;
    if (count_only && settles_limits(request, &self->count))
        return TRUE;

    g_auto(Search) search = {facts, .of_sources = g_ptr_array_new_with_free_func(free_profile)};
    g_ptr_array_set_size(search.of_sources, (gint)request->sources->len);
    if (!try_kinds(&search, count_only, error))
        return FALSE;
    /* A source may bound the count although its shares are of no use. */
    g_autoptr(BallastProfile) of_sources = merge_sources(search.of_sources);
    if (search.best && !(of_sources && of_sources->complete))
        add_count(self, search.best);
    else if (of_sources)
        add_count(self, of_sources);

    if (of_sources && of_sources->complete && facts->samples == 0)
        self->bound = MIN(self->bound, of_sources->count.most);

    limit_count(&self->count, limit);
    limit_profile(search.best, limit, request->input_bytes);
    if (search.best && search.best->bytes > 0 &&
        (isfinite(limit) || search.sampled == request->sources->len))
        self->most_bytes = search.best->bytes;

    if (search.best && search.best->confidence >= USABLE) {
        self->profile = g_steal_pointer(&search.best);
        if (self->profile->confidence < TELLING && !self->profile->shares_doubt)
            self->profile->shares_doubt = "the evidence fits this statement poorly";
        self->profile->count = self->count;
        self->recalled = g_str_equal(self->profile->evidence, BALLAST_HISTORY_EVIDENCE);
    } else {
        self->lacking = describe_lack(request, &search);
    }
    /* Each row that passes a very selective filter may have a partition of its own. */
    self->count.likely = MAX(self->count.likely, facts->rare_rows > 0);
    self->reach = MAX(find_reach(self), MIN(facts->rare_rows, self->count.most));
    return TRUE;
}

void ballast_estimate_clear(BallastEstimate *self)
{
    g_clear_pointer(&self->profile, ballast_profile_free);
    g_clear_pointer(&self->lacking, g_free);
}
