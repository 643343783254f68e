#include "outlook.h"

#include "advise/remark.h"
#include "cost/costs.h"
#include "cost/price.h"
#include "history/identity.h"
#include "overflow.h"

/* So many runs in a row may go without a trial compilation. */
#define SETTLED_RUNS 7
/* A shorter job's time is mostly that of starting its tasks. */
#define LEAST_FITTED_SECONDS 1.0

static const BallastDecision *get_decision(const GPtrArray *weighings, guint place)
{
    const BallastWeighing *weighing = weighings->pdata[place];
    return weighing->decided ? &weighing->decision : NULL;
}

/* Of all inserts, those that are made or else only advised. */
static BallastMoveSet list_moves(const GPtrArray *weighings, gboolean made)
{
    BallastMoveSet moves = 0;
    for (guint i = 0; i < weighings->len; i++) {
        const BallastVerdict *verdict = ballast_weighing_at(weighings, i)->verdict;
        moves |= (verdict->outcome == BALLAST_OUTCOME_ADVISED) != made ? verdict->moves : 0;
    }
    return moves;
}

/* Whether a plan that only the analyzer hook can make is priced below the chosen one. */
static gboolean is_tempted(const BallastDecision *decision)
{
    gboolean tempted = FALSE;
    for (guint i = 0; i < decision->candidates->len; i++) {
        const BallastCandidate *candidate = decision->candidates->pdata[i];
        tempted |= (candidate->moves & ballast_moves_early()) &&
                   candidate->price.work_seconds < decision->chosen->price.work_seconds;
    }
    return tempted;
}

/* Only a plan with the sorted shuffle is safe to leave unseen: any other may need it one day. */
static void describe_settling(BallastRun *run, const BallastAsking *asking,
                              const GPtrArray *weighings)
{
    const BallastRecall *recall = asking->recall;
    const BallastRun *last = ballast_past_last(&recall->past);
    gboolean spared = last && ballast_json_flag(asking->memo, "spared");
    gboolean settled = spared ? g_ptr_array_find(recall->past.alike, last, NULL)
                              : ballast_json_get(asking->memo, "inserts") != NULL;
    gboolean tempted = FALSE;
    for (guint i = 0; i < weighings->len; i++) {
        const BallastDecision *decision = get_decision(weighings, i);
        const BallastProfile *profile = decision ? decision->job.estimate.profile : NULL;
        settled &= profile && !profile->shares_doubt && !decision->job.request->made &&
                   !decision->job.request->distributes &&
                   decision->job.request->stock.shape == BALLAST_SHAPE_SORTED;
        tempted |= decision && is_tempted(decision);
    }
    settled &=
        !recall->hold.action && recall->drops.moves == 0 && !(spared && tempted && !last->tempted);
    run->tempted = tempted;
    run->settled = !settled ? 0 : spared ? MAX(last->settled - 1, 0) : SETTLED_RUNS;
}

/* New text that says what to do to get the `best` plan; or NULL, if nobody can do anything. */
static gchar *find_remedy(const BallastWeighing *weighing, const BallastCandidate *best)
{
    const BallastDecision *decision = &weighing->decision;
    g_autofree gchar *name = ballast_moves_name(best->moves);
    if (decision->chosen != ballast_decision_running(decision) && !decision->job.request->no_change)
        return g_strdup_printf("Set ballast.mode=apply, which would give it %s.", name);
    if (best->refused && best->cause == BALLAST_CAUSE_OFF)
        return g_strdup_printf("Take the move out of ballast.moves.off to give it %s: %s.", name,
                               best->refused);
    if (best->refused && best->cause == BALLAST_CAUSE_LIMIT)
        return g_strdup_printf("Raise the limit to give it %s: %s.", name, best->refused);
    for (guint i = 0; i < weighing->remarks->len; i++) {
        const BallastRemark *remark = ballast_remark_at(weighing->remarks, i);
        if (remark->statements->len > 0)
            return g_strdup_printf("Run the statements of the advice %s: %s.", remark->rule,
                                   remark->message);
        if (g_str_equal(remark->rule, "skewed-partition")) /* it ends with the layout to choose */
            return g_strconcat(remark->message, ".", NULL);
    }
    return NULL;
}

/* What would still be gained by the cheapest plan, or else by even writers. */
static void describe_waste(BallastOutlook *self, const BallastWeighing *weighing)
{
    const BallastDecision *decision = &weighing->decision;
    const BallastCandidate *runs = ballast_decision_running(decision);
    const BallastCandidate *best = decision->chosen;
    for (guint i = 0; decision->chosen == runs && i < decision->candidates->len; i++) {
        const BallastCandidate *other = decision->candidates->pdata[i];
        if (other->gains && other->refused && other->cause != BALLAST_CAUSE_GUARD &&
            other->price.seconds < best->price.seconds)
            best = other;
    }
    gdouble straggling = decision->job.estimate.profile && decision->chosen == runs
                             ? ballast_price_straggling(&decision->job, runs)
                             : 0;
    gdouble share =
        MAX(runs->price.seconds - best->price.seconds, straggling) / runs->price.seconds;
    if (share <= MAX(self->waste_share, BALLAST_DOUBT))
        return;
    self->waste_share = share;
    g_free(self->remedy); /* of another insert */
    self->remedy = find_remedy(weighing, best);
}

/* A statement's inserts share their start, and their work adds up. */
static void describe_prediction(BallastOutlook *self, const BallastRecall *recall,
                                const GPtrArray *decisions)
{
    gdouble fixed = 0, own = 0, chosen = 0, hoped = 0, own_tasks = 0, chosen_tasks = 0,
            stranger = 0;
    gboolean needed = FALSE;
    for (guint i = 0; i < decisions->len; i++) {
        const BallastDecision *decision = decisions->pdata[i];
        const BallastCandidate *stock = ballast_decision_own(decision);
        const BallastCandidate *promised = ballast_decision_promised(decision);
        fixed = MAX(fixed, stock->price.seconds - stock->price.work_seconds);
        own += stock->price.work_seconds;
        chosen += promised->price.work_seconds;
        hoped += decision->chosen->price.work_seconds;
        own_tasks += stock->price.task_seconds;
        chosen_tasks += promised->price.task_seconds;
        stranger += ballast_price_with(stock, &recall->others);
        needed |= ballast_decision_needs_moves(decision);
    }
    if (chosen <= 0)
        return;
    self->run.needed = needed;
    self->run.gain = (fixed + own) / (fixed + hoped); /* for the guard, guesses included */
    self->run.stock_seconds = stranger;
    gboolean changed = self->run.moves != 0;
    gdouble modelled = fixed + (changed ? chosen : own);
    gdouble known = ballast_past_forecast(&recall->past, self->run.moves).seconds;
    self->seconds = known > 0 ? known : modelled;
    if (chosen < own && !needed)
        self->other_seconds = (fixed + (changed ? own : chosen)) * self->seconds / modelled;
    self->task_gain = own_tasks / MAX(chosen_tasks, G_MINFLOAT);
}

/* A join or a window takes a time that the cost function knows nothing of. Prices that are
 * the user's own idea must not reach other users' statements. */
static void describe_phases(BallastOutlook *self, const BallastWeighing *weighing)
{
    const BallastJob *job = &weighing->decision.job;
    const BallastCandidate *runs = ballast_decision_running(&weighing->decision);
    if (job->request->settings.own_prices || ballast_request_fixed_reducers(job->request) > 0 ||
        runs->plan.feeders > 0 || job->request->stock.feeders > 0 ||
        job->request->stock.shape == BALLAST_SHAPE_FUSED ||
        (weighing->branch && (!job->estimate.profile || job->estimate.profile->shares_doubt)) ||
        runs->price.task_seconds < LEAST_FITTED_SECONDS)
        return;
    self->terms = &runs->price.terms;
    if (weighing->branch && weighing->branch->writer && runs->plan.shape != BALLAST_SHAPE_MAP_ONLY)
        self->writer = weighing->branch->writer->name;
}

/* The branches of a split plan are one insert. Two inserts into one table cannot be told apart. */
static void describe_inserts(GArray *watches, const GPtrArray *weighings)
{
    for (guint i = 0; i < weighings->len; i++) {
        const BallastWeighing *weighing = weighings->pdata[i];
        if (!weighing->decided || !weighing->branch)
            continue;
        guint alike = 0;
        for (guint j = 0; j < weighings->len; j++) {
            const BallastBranch *other = ((BallastWeighing *)weighings->pdata[j])->branch;
            alike += other && g_str_equal(other->label, weighing->branch->label);
        }
        const BallastRequest *request = weighing->request;
        BallastWatch watch = {
            .remembered = !request->private_values &&
                          (request->branch == 0 ? alike == 1 : request->branch == 1),
            .load = weighing->branch->place,
            .keys = request->keys->len,
            .roomy = request->history.outgrew,
            .capacity = ballast_overflow_capacity(request),
        };
        g_array_append_val(watches, watch);
    }
}

void ballast_outlook_init(BallastOutlook *self, const BallastAsking *asking,
                          const GPtrArray *weighings)
{
    const BallastRecall *recall = asking->recall;
    const BallastReading *reading = asking->reading;
    BallastMoveSet moves = list_moves(weighings, TRUE);
    *self = (BallastOutlook){
        .private_values = ballast_weighing_at(weighings, 0)->request->private_values,
        .held = !moves && recall->hold.action,
        .advised = moves ? 0 : list_moves(weighings, FALSE),
        .watches = g_array_new(FALSE, FALSE, sizeof(BallastWatch)),
        .options = ballast_identity_options(reading),
    };
    self->run = (BallastRun){
        .setup = recall->setup,
        .options = self->options,
        .moves = moves,
        .bytes = recall->past.bytes,
        .dated = !self->private_values && !reading->redacted,
        .date = recall->date,
        .control = self->held && recall->hold.action == BALLAST_GUARD_CONTROL,
    };
    g_autoptr(GPtrArray) decisions = g_ptr_array_new();
    for (guint i = 0; i < weighings->len; i++) {
        if (!get_decision(weighings, i))
            continue;
        g_ptr_array_add(decisions, (gpointer)get_decision(weighings, i));
        if (!recall->hold.action)
            describe_waste(self, weighings->pdata[i]);
    }
    self->overflow = ballast_overflow_explain(decisions);
    describe_settling(&self->run, asking, weighings);
    describe_prediction(self, recall, decisions);
    describe_inserts(self->watches, weighings);
    if (weighings->len == 1 && decisions->len == 1)
        describe_phases(self, weighings->pdata[0]);
}

void ballast_outlook_clear(BallastOutlook *self)
{
    g_array_unref(self->watches);
    g_free(self->overflow);
    g_free(self->remedy);
    g_free(self->options);
}
