#include "verdict.h"

#include "cost/predict.h"
#include "ranking.h"
#include "split/split.h"

#define LEAST_TOLD_GAIN 1.05

static BallastVerdict *new_verdict(const BallastRequest *request, BallastOutcome outcome,
                                   BallastCause cause, const gchar *reason)
{
    BallastVerdict *self = g_new(BallastVerdict, 1);
    *self = (BallastVerdict){.request = request,
                             .outcome = outcome,
                             .cause = cause,
                             .reason = g_strdup(reason),
                             .lines = ballast_lines_new()};
    return self;
}

void ballast_verdict_free(BallastVerdict *self)
{
    g_free(self->reason);
    ballast_split_plan_unref(self->split);
    g_ptr_array_unref(self->lines);
    g_free(self);
}

static BallastVerdict *new_unweighed(const BallastRequest *request, BallastOutcome outcome,
                                     BallastCause cause, const gchar *reason)
{
    BallastVerdict *self = new_verdict(request, outcome, cause, reason);
    self->moves = request->reshaped ? request->made : 0;
    ballast_say(self->lines, "%s: %s%s: %s", request->label,
                request->reshaped ? "runs in the shape that Ballast gave it, with no further change"
                                  : "left as it is",
                outcome == BALLAST_OUTCOME_ERROR ? ", after an error" : "", reason);
    return self;
}

BallastVerdict *ballast_verdict_new_error(const BallastRequest *request, const GError *error)
{
    g_autofree gchar *reason = g_utf8_make_valid(error->message, -1);
    return new_unweighed(request, BALLAST_OUTCOME_ERROR, BALLAST_CAUSE_ERROR, reason);
}

BallastVerdict *ballast_verdict_new_declined(const BallastRequest *request, BallastCause cause,
                                             const gchar *reason)
{
    return new_unweighed(request, BALLAST_OUTCOME_DECLINED, cause, reason);
}

BallastVerdict *ballast_verdict_new_comment(const BallastJob *job)
{
    BallastVerdict *self = new_verdict(job->request, BALLAST_OUTCOME_ADVISED, BALLAST_CAUSE_COMMENT,
                                       "there is nothing to route, but there is a suggestion");
    guint partitions = 0;
    self->split = ballast_split_find_batches(job, &partitions);
    if (!self->split || !ballast_split_plan_exists(self->split))
        return self;
    self->changed_partitions = partitions;
    if (job->request->tabulates)
        ballast_say(self->lines,
                    "%s: this statement reads %s partitions. The decision log has it as %u "
                    "batches, the largest with %s of the rows. They are not atomic together",
                    job->request->label, ballast_count(partitions).text, self->split->ranges->len,
                    ballast_percent(self->split->largest_share).text);
    return self;
}

/*
 * Says why the statement is too small to change. However small it is, this also names a key that
 * cannot be computed beforehand, such as one built by mistake from row_number().
 */
static void explain_small(BallastAccount *self)
{
    const BallastRequest *request = self->job->request;
    if (request->input_bytes >= (gdouble)request->settings.min_bytes)
        ballast_account_explain(self, BALLAST_CAUSE_SMALL, "its LIMIT keeps at most %s rows",
                                ballast_count(ballast_request_most_rows(request)).text);
    else
        ballast_account_explain(self, BALLAST_CAUSE_SMALL,
                                "it reads %s, under ballast.min.bytes (%s)",
                                ballast_size(request->input_bytes).text,
                                ballast_size((gdouble)request->settings.min_bytes).text);
    if (self->job->estimate.count.likely > 0 || request->sources->len == 0)
        return;
    for (guint key = 0; key < request->keys->len; key++) {
        if (!ballast_request_source(request, 0)->traces[key].traced) {
            ballast_account_explain(self, BALLAST_CAUSE_NONE,
                                    "%s cannot be computed beforehand, so no limit is raised",
                                    ballast_request_key(request, key)->name);
            return;
        }
    }
}

/*
 * When Hive's plan stays, an admin first asks what stood in the way of a faster one. This says so.
 */
static void explain_obstacle(BallastAccount *self)
{
    const BallastCandidate *best = NULL;
    for (guint i = 1; i < self->candidates->len; i++) {
        const BallastCandidate *candidate = self->candidates->pdata[i];
        if (candidate->gains && candidate->cause && !candidate->keeps_files &&
            candidate->cause != BALLAST_CAUSE_NO_EVIDENCE &&
            (!best || candidate->price.work_seconds < best->price.work_seconds))
            best = candidate;
    }
    if (!best)
        return;
    g_autofree gchar *name = ballast_moves_name(best->moves);
    if (self->own->plan.no_route)
        ballast_account_explain(self, BALLAST_CAUSE_NONE, "%s", self->own->plan.no_route);
    ballast_account_explain(self, best->cause, "a faster plan (%s) was refused: %s", name,
                            best->refused);
}

static void say_profile(GPtrArray *lines, const BallastJob *job, const gchar *table)
{
    const BallastProfile *profile = job->estimate.profile;
    g_autofree gchar *rows = profile->rows_doubt
                                 ? g_strdup("an unknown number of rows")
                                 : g_strdup_printf("~%s rows", ballast_count(profile->rows).text);
    if (profile->shares_doubt) {
        ballast_say(lines,
                    "%s: it writes %s, and how they are divided is unknown: %s. What follows "
                    "is a guess (%s)",
                    table, rows, profile->shares_doubt, profile->origin);
    } else if (ballast_profile_is_skewed(profile)) {
        g_autofree gchar *name = ballast_job_name_part(job, 0);
        ballast_say(lines, "%s: %s holds %s of %s (%s)", table, name,
                    ballast_percent(ballast_profile_part(profile, 0)->rows / profile->rows).text,
                    rows, profile->origin);
    } else {
        ballast_say(lines, "%s: %s in %s partitions, none far above the mean (%s)", table, rows,
                    ballast_count(job->estimate.count.likely).text, profile->origin);
    }
}

/* New text that lists the raised limits. It is empty if none is worth mentioning. */
static gchar *list_raises(const BallastDecision *decision)
{
    const BallastJob *job = &decision->job;
    GString *list = g_string_new(NULL);
    /* The last run fitted the limits, so they are raised only in case today's data does not. */
    if (job->estimate.recalled && job->partitions * MAX(job->request->buckets, 1) <=
                                      job->request->hive.partitions_per_node.value)
        return g_string_free(list, FALSE);
    g_autoptr(GArray) limits = ballast_raises_list(&decision->raises, &job->request->hive);
    for (guint i = 0; i < limits->len; i++) {
        const BallastLimit *limit = &g_array_index(limits, BallastLimit, i);
        g_string_append_printf(list, "%s%s to %.0f", i > 0 ? ", " : "", limit->name, limit->value);
    }
    return g_string_free(list, FALSE);
}

static void add_hints(const BallastAccount *self)
{
    const BallastJob *job = self->job;
    const BallastProfile *profile = job->estimate.profile;
    if (job->runaway && self->cause != BALLAST_CAUSE_RUNAWAY)
        ballast_say(self->hints, "%s", job->runaway);
    if (job->request->varies && !ballast_request_is_small(job->request) &&
        ballast_plan_hashes_keys(&self->own->plan) && ballast_candidate_keeps_files(self->chosen) &&
        job->request->stock.no_route && (!profile || ballast_profile_is_skewed(profile)))
        ballast_say(self->hints,
                    "if one partition holds up the rest, write the rows to a table without "
                    "partitions first, and insert from there: those rows are sure to repeat");
}

/* For a statement that runs: what was done and the gain, and then one thing to do. */
static void say_briefly(GPtrArray *lines, const BallastDecision *decision, BallastAccount *self)
{
    const BallastRequest *request = self->job->request;
    gboolean changes = !ballast_candidate_is_own(self->chosen);
    if (changes && self->deeds->len == 0)
        ballast_account_tell_deed(self, "wrote", "write", "the same files with less work");
    g_autofree gchar *raises = list_raises(decision);
    if (*raises)
        ballast_account_tell_deed(self, "raised", "raise", "%s", raises);
    g_autoptr(GString) line = g_string_new(NULL);
    if (!changes)
        g_string_printf(line, "left the plan as it is: %s", self->reason->str);
    for (guint i = 0; i < self->deeds->len; i++)
        g_string_append_printf(line, "%s%s",
                               i > 0     ? ", and "
                               : changes ? ""
                                         : "; ",
                               (const gchar *)self->deeds->pdata[i]);
    gdouble gain = ballast_decision_gain(decision);
    if (gain >= LEAST_TOLD_GAIN && request->branch == 0)
        g_string_append_printf(line, ". Predicted: %.1f times as fast", gain);
    if (changes && request->no_change)
        g_string_append_printf(line, ". It changed nothing, because %s", request->no_change);
    ballast_say(lines, "%s: %s", request->label, line->str);
    if (self->hints->len > 0)
        g_ptr_array_add(lines, g_strdup(self->hints->pdata[0]));
}

/* For EXPLAIN. The first line names the table. */
static void say_all(GPtrArray *lines, const BallastDecision *decision, const BallastAccount *self)
{
    const BallastJob *job = self->job;
    const BallastProfile *profile = job->estimate.profile;
    const gchar *table = job->request->label;
    gboolean changes = !ballast_candidate_is_own(self->chosen);
    gboolean profiled =
        profile && profile->rows > 0 && (changes || decision->routed) && job->request->branch == 0;
    if (profiled)
        say_profile(lines, job, table);
    if (!changes)
        ballast_say(self->lines, "left the plan as it is: %s", self->reason->str);
    for (guint i = 0; i < self->lines->len; i++) {
        const gchar *line = self->lines->pdata[i];
        g_autofree gchar *shown = ballast_text_visible(table, FALSE);
        if (lines->len == 0)
            g_ptr_array_add(lines,
                            g_strconcat("Ballast: ", shown, ": ", line + sizeof "Ballast:", NULL));
        else if (job->request->branch == 0)
            g_ptr_array_add(lines, g_strdup(line));
    }
    if (changes && job->request->no_change)
        ballast_say(lines, "changed nothing, because %s", job->request->no_change);
    ballast_lines_extend(lines, self->hints);
    g_autofree gchar *raises = list_raises(decision);
    if (*raises)
        ballast_say(lines, "%s %s for this statement", self->acts ? "raised" : "would raise",
                    raises);
    ballast_lines_extend(lines, self->remarks);
    if (job->request->branch == 0)
        ballast_ranking_tabulate(lines, decision);
}

static void explain(BallastAccount *self, const BallastDecision *decision)
{
    const BallastJob *job = self->job;
    if (decision->cause == BALLAST_CAUSE_RUNAWAY)
        ballast_account_explain(self, decision->cause, "%s", job->runaway);
    else if (decision->cause &&
             (job->request->keys->len > 0 || ballast_candidate_is_own(self->chosen)))
        explain_small(self);
    else if (ballast_candidate_keeps_files(self->chosen))
        explain_obstacle(self);
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES)
        ballast_moves[id]->tell(self);
    if (self->savings->len > 0)
        ballast_say(self->lines, "%s the same files with less work: %s",
                    self->acts ? "wrote" : "would write", self->savings->str);
}

BallastVerdict *ballast_verdict_new(const BallastDecision *decision)
{
    const BallastRequest *request = decision->job.request;
    g_auto(BallastAccount) account;
    ballast_account_init(&account, &decision->job, decision->candidates, decision->chosen,
                         ballast_decision_may_act(decision));
    explain(&account, decision);
    gboolean changes = !ballast_candidate_is_own(decision->chosen);
    BallastCause writers_cause = BALLAST_CAUSE_NONE;
    if (changes && ballast_candidate_keeps_files(decision->chosen)) {
        if (request->keys->len > 0)
            writers_cause = BALLAST_OR(account.cause, BALLAST_CAUSE_GAIN);
        account.cause = BALLAST_CAUSE_SAME_FILES;
    }
    if (!account.cause)
        ballast_account_explain(&account, BALLAST_CAUSE_GAIN,
                                "no other plan is predicted to be faster");
    if (changes && request->no_change)
        ballast_account_explain(&account, BALLAST_CAUSE_NONE, "it only advises, because %s",
                                request->no_change);

    BallastOutcome outcome = !changes       ? BALLAST_OUTCOME_DECLINED
                             : account.acts ? BALLAST_OUTCOME_APPLIED
                                            : BALLAST_OUTCOME_ADVISED;
    BallastVerdict *self = new_verdict(request, outcome, account.cause, account.reason->str);
    self->decision = decision;
    self->writers_cause = writers_cause;
    self->moves = decision->chosen->moves;
    self->split = ballast_split_plan_ref(account.split);
    add_hints(&account);
    if (!account.silent && request->tabulates)
        say_all(self->lines, decision, &account);
    else if (!account.silent)
        say_briefly(self->lines, decision, &account);
    return self;
}
