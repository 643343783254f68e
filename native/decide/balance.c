#include <math.h>

#include "costs.h"
#include "model/text.h"
#include "predict.h"
#include "steps.h"

static gdouble largest_cell(const BallastLoad *load)
{
    return load->input.partitions > 0 ? load->input.bytes[0] / MAX(load->input.buckets, 1) : 0;
}

static gdouble choose_reducers(const BallastDecision *self, const BallastLoad *load)
{
    const BallastRequest *request = self->request;
    const BallastHive *hive = &request->hive;
    gdouble cells = load->partitions * MAX(load->input.buckets, 1);
    gdouble wanted = (load->total + cells * load->input.file_cost) / BALLAST_LEAST_TASK_BYTES;
    /* More reducers would cut the hot partition into small files, or outnumber its feeders. */
    gdouble piece = MIN(BALLAST_GOOD_FILE_BYTES, MAX(largest_cell(load), 1));
    if (request->no_cut)
        piece = MAX(piece, largest_cell(load) / ballast_predict_feeders(request));
    if (self->spread)
        wanted = MIN(wanted, load->total / piece);
    /* Hive's own count keeps a reducer's input within bounds, so it is the least. */
    gdouble least = request->stock.shape == BALLAST_SHAPE_MAP_ONLY
                        ? ceil(load->total / MAX(hive->bytes_per_reducer, 1))
                        : request->stock.reducers;
    gdouble most = hive->max_reducers > 0 ? hive->max_reducers : BALLAST_MAX_REDUCERS;
    most = self->spread ? most : MIN(most, ceil(cells));
    most = MAX(most, request->stock.reducers);
    wanted = MAX(MAX(floor(wanted), 2), least);
    if (hive->slots <= 0 || wanted <= hive->slots)
        return MIN(wanted, most);
    /* Equal tasks run in waves, and a last wave that is not full is wasted. */
    return MIN(MAX(ceil(least / hive->slots), 1) * hive->slots, most);
}

/* With even data in a sorted shuffle, Hive's reducer count is as good a choice as ours. */
static gboolean is_even(const BallastDecision *self, const BallastLoad *load, gdouble reducers)
{
    const BallastRequest *request = self->request;
    return request->settings.min_bytes > 0 && ballast_request_fixed_reducers(request) == 0 &&
           request->stock.shape == BALLAST_SHAPE_SORTED && self->estimate.profile &&
           !ballast_profile_is_skewed(self->estimate.profile) &&
           largest_cell(load) * reducers <= load->total;
}

/* NULL, or why the largest cell stays whole although it holds up the rest. */
static gchar *explain_hot_cell(const BallastDecision *self, const BallastLoad *load)
{
    const BallastRequest *request = self->request;
    gdouble share = largest_cell(load) / load->total;
    guint feeders = ballast_predict_feeders(request);
    gdouble pieces = !self->spread ? 1 : request->no_cut ? (gdouble)feeders : G_MAXDOUBLE;
    if (share / pieces * self->routed.writers < BALLAST_LEAST_GAIN)
        return NULL;
    if (self->spread)
        return g_strdup_printf(
            "one partition has %s of the rows. It gets at most one reducer for each "
            "task that sends them, about %u, because %s",
            ballast_percent(share).text, feeders, request->no_cut);
    return g_strdup_printf("one file gets %s of the rows, and cannot be spread because %s",
                           ballast_percent(share).text,
                           request->buckets > 0 ? "a bucket must have one writer"
                           : request->no_spread ? request->no_spread
                                                : "its writer also computes statistics");
}

static void explain_gain(BallastDecision *self, const gchar *hot_cell)
{
    ballast_decision_conclude(
        self, TRUE, "balanced",
        "the busiest of %u reducers gets %s of the rows, where Hive's busiest of %u gets %s%s%s",
        self->routed.writers, ballast_percent(self->routed.shares[0]).text, self->stock.writers,
        ballast_percent(self->stock.shares[0]).text, hot_cell ? "; " : "",
        hot_cell ? hot_cell : "");
}

static void explain_no_gain(BallastDecision *self, const gchar *hot_cell, gdouble slots,
                            gdouble gain)
{
    if (slots > 0 && self->stock.shares[0] * slots <= BALLAST_LEAST_GAIN)
        ballast_decision_conclude(self, FALSE, "slots",
                                  "Hive's plan already fills the %s slot%s that the queue can "
                                  "give, and more reducers than can run are no gain",
                                  ballast_count(slots).text, slots == 1 ? "" : "s");
    else if (hot_cell)
        ballast_decision_conclude(self, FALSE, "hot-cell", "%s", hot_cell);
    else if (self->gain < BALLAST_ANY_GAIN)
        ballast_decision_conclude(
            self, FALSE, "gain",
            "with %u reducers the job would take %s of the time of Hive's plan",
            self->routed.writers, ballast_percent(1 / self->gain).text);
    else
        ballast_decision_conclude(
            self, FALSE, "gain", "routing onto %u reducers would take %s of the time of Hive's %u",
            self->routed.writers, ballast_percent(1 / gain).text, self->stock.writers);
}

void ballast_balance(BallastDecision *self, gboolean spread)
{
    const BallastRequest *request = self->request;
    g_auto(BallastLoad) load;
    ballast_load_init(&load, self);
    self->spread = load.input.spread = spread && request->buckets == 0;

    gdouble fixed = ballast_request_fixed_reducers(request);
    gdouble reducers = fixed > 0 ? fixed : choose_reducers(self, &load);
    gboolean even = is_even(self, &load, reducers);
    load.input.reducers =
        (guint)CLAMP(even ? request->stock.reducers : reducers, 1, BALLAST_MAX_REDUCERS);
    g_clear_pointer(&self->routing, ballast_routing_free);
    self->routing = ballast_route(&load.input);
    ballast_predict_stock(self, &load);
    ballast_predict_routed(self, &load);

    gdouble slots = ballast_predict_slots(request);
    gdouble before = ballast_predict_time(&self->stock, &load, slots);
    gdouble gain = before / ballast_predict_time(&self->routed, &load, slots);
    gdouble least = even ? BALLAST_LEAST_GAIN_EVEN : BALLAST_LEAST_GAIN;
    self->gain = ballast_predict_job(request, request->stock.shape, &self->stock, &load) /
                 ballast_predict_job(request, BALLAST_SHAPE_SORTED, &self->routed, &load);
    g_autofree gchar *hot_cell = explain_hot_cell(self, &load);
    if (self->gain >= BALLAST_ANY_GAIN &&
        gain >= (request->settings.min_bytes > 0 ? least : BALLAST_ANY_GAIN))
        explain_gain(self, hot_cell);
    else if (even)
        ballast_decision_conclude(self, FALSE, "even", "the partitions are even");
    else
        explain_no_gain(self, hot_cell, slots, gain);
}
