#include "account.h"

#include "cost/predict.h"
#include "figures.h"

#define LEAST_TOLD_GAIN 1.05

static json_object *new_account(json_object *facts, const gchar *outcome, const gchar *cause,
                                const gchar *reason)
{
    json_object *account = json_object_new_object();
    json_object *insert = ballast_json_get(facts, "insert");
    g_autofree gchar *table = ballast_request_name_table(facts);
    json_object *record = ballast_json_add_object(account, "record");
    ballast_json_set_count(record, "version", BALLAST_LOG_VERSION);
    ballast_json_set_text(record, "query_id", ballast_json_text(facts, "query_id", ""));
    ballast_json_set_text(record, "table", table);
    ballast_json_set_text(record, "outcome", outcome);
    ballast_json_set_text(record, "cause", cause);
    ballast_json_set_text(record, "reason", reason);
    ballast_json_add_list(record, "moves");
    ballast_json_set_text(record, "evidence", "none");
    ballast_json_set_count(record, "reducers",
                           ballast_json_number(ballast_json_get(insert, "plan"), "reducers"));
    ballast_json_add_list(record, "candidates");
    ballast_json_add_list(record, "advice");
    ballast_json_add_list(account, "lines");
    return account;
}

static json_object *new_unweighed(json_object *facts, const gchar *outcome, const gchar *cause,
                                  const gchar *lead, const gchar *reason)
{
    json_object *account = new_account(facts, outcome, cause, reason);
    json_object *record = ballast_json_get(account, "record");
    json_object *insert = ballast_json_get(facts, "insert");
    gboolean reshaped = ballast_json_flag(insert, "shape_changed");
    ballast_json_append_all(ballast_json_get(record, "moves"),
                            reshaped ? ballast_json_get(insert, "made") : NULL);
    ballast_say(ballast_json_get(account, "lines"), "%s: %s%s: %s",
                ballast_json_text(record, "table", ""),
                reshaped ? "runs in the shape that Ballast gave it, with no further change"
                         : "left as it is",
                lead, reason);
    return account;
}

json_object *ballast_account_new_error(json_object *facts, const GError *error)
{
    g_autofree gchar *reason = g_utf8_make_valid(error->message, -1);
    return new_unweighed(facts, "error", "error", ", after an error", reason);
}

json_object *ballast_account_new_declined(json_object *facts, const gchar *cause,
                                          const gchar *reason)
{
    return new_unweighed(facts, "declined", cause, "", reason);
}

json_object *ballast_account_new_comment(json_object *facts)
{
    return new_account(facts, "advised", "comment",
                       "there is nothing to route, but there is a suggestion");
}

/* A key that was built by mistake, from row_number() say, is named however small the statement. */
static void explain_small(BallastAccount *self)
{
    const BallastRequest *request = self->job->request;
    if (request->input_bytes >= (gdouble)request->settings.min_bytes)
        ballast_account_explain(self, "small", "its LIMIT keeps at most %s rows",
                                ballast_count(ballast_request_most_rows(request)).text);
    else
        ballast_account_explain(self, "small", "it reads %s, under ballast.min.bytes (%s)",
                                ballast_size(request->input_bytes).text,
                                ballast_size((gdouble)request->settings.min_bytes).text);
    if (self->job->estimate.count.likely > 0 || request->sources->len == 0)
        return;
    for (guint key = 0; key < request->keys->len; key++) {
        if (!ballast_request_source(request, 0)->traces[key].traced) {
            ballast_account_explain(self, NULL,
                                    "%s cannot be computed beforehand, so no limit is raised",
                                    ballast_request_key(request, key)->name);
            return;
        }
    }
}

/* The admin's first question of a plan that stays is what stood in the way of a faster one. */
static void explain_obstacle(BallastAccount *self)
{
    const BallastCandidate *best = NULL;
    for (guint i = 1; i < self->candidates->len; i++) {
        const BallastCandidate *candidate = self->candidates->pdata[i];
        if (candidate->gains && candidate->cause && !candidate->keeps_files &&
            g_strcmp0(candidate->cause, "no-evidence") != 0 &&
            (!best || candidate->work_seconds < best->work_seconds))
            best = candidate;
    }
    if (!best)
        return;
    g_autofree gchar *name = ballast_candidate_name(best);
    if (self->own->plan.no_route)
        ballast_account_explain(self, NULL, "%s", self->own->plan.no_route);
    ballast_account_explain(self, best->cause, "a faster plan (%s) was refused: %s", name,
                            best->refused);
}

static void say_profile(json_object *lines, const BallastJob *job, const gchar *table)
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

/* New text that lists them; it is empty if none is worth a word. */
static gchar *list_raises(const BallastDecision *decision)
{
    const BallastJob *job = &decision->job;
    GString *list = g_string_new(NULL);
    /* After a run that fitted them, they are raised only in case today's data does not. */
    if (job->estimate.recalled && job->partitions * MAX(job->request->buckets, 1) <=
                                      job->request->hive.partitions_per_node.value)
        return g_string_free(list, FALSE);
    g_autoptr(json_object) limits = ballast_raises_to_json(&decision->raises, &job->request->hive);
    g_autofree const gchar **names = ballast_json_keys(limits);
    for (const gchar **name = names; *name; name++)
        g_string_append_printf(list, "%s%s to %.0f", list->len ? ", " : "", *name,
                               ballast_json_number(limits, *name));
    return g_string_free(list, FALSE);
}

static void add_hints(const BallastAccount *self)
{
    const BallastJob *job = self->job;
    const BallastProfile *profile = job->estimate.profile;
    if (job->runaway && g_strcmp0(self->cause, "runaway") != 0)
        ballast_say(self->hints, "%s", job->runaway);
    if (job->request->varies && g_strcmp0(self->cause, "small") != 0 &&
        ballast_plan_hashes_keys(&self->own->plan) && ballast_candidate_keeps_files(self->chosen) &&
        job->request->stock.no_route && (!profile || ballast_profile_is_skewed(profile)))
        ballast_say(self->hints,
                    "if one partition holds up the rest, write the rows to a table without "
                    "partitions first, and insert from there: those rows are sure to repeat");
}

/* For a statement that runs: what was done and the gain, and then one thing to do. */
static void say_briefly(json_object *lines, const BallastDecision *decision, BallastAccount *self)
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
    gdouble gain = ballast_json_number(self->record, "predicted_gain");
    if (gain >= LEAST_TOLD_GAIN && request->branch == 0)
        g_string_append_printf(line, ". Predicted: %.1f times as fast", gain);
    if (changes && request->no_change)
        g_string_append_printf(line, ". It changed nothing, because %s", request->no_change);
    ballast_say(lines, "%s: %s", ballast_json_text(self->record, "table", ""), line->str);
    if (ballast_json_length(self->hints) > 0)
        json_object_array_add(lines, json_object_get(ballast_json_at(self->hints, 0)));
}

/* For EXPLAIN. The first line names the table. */
static void say_all(json_object *lines, const BallastDecision *decision, const BallastAccount *self)
{
    const BallastJob *job = self->job;
    const BallastProfile *profile = job->estimate.profile;
    const gchar *table = ballast_json_text(self->record, "table", "");
    gboolean changes = !ballast_candidate_is_own(self->chosen);
    gboolean profiled =
        profile && profile->rows > 0 && (changes || decision->routed) && job->request->branch == 0;
    if (profiled)
        say_profile(lines, job, table);
    if (!changes)
        ballast_say(self->lines, "left the plan as it is: %s", self->reason->str);
    BALLAST_EACH (line, self->lines) {
        const gchar *text = json_object_get_string(line) + sizeof "Ballast:";
        g_autofree gchar *shown = ballast_text_visible(table, FALSE);
        g_autofree gchar *named = g_strconcat("Ballast: ", shown, ": ", text, NULL);
        if (ballast_json_length(lines) == 0)
            ballast_json_append_text(lines, named);
        else if (job->request->branch == 0)
            json_object_array_add(lines, json_object_get(line));
    }
    if (changes && job->request->no_change)
        ballast_say(lines, "changed nothing, because %s", job->request->no_change);
    ballast_json_append_all(lines, self->hints);
    g_autofree gchar *raises = list_raises(decision);
    if (*raises)
        ballast_say(lines, "%s %s for this statement", self->acts ? "raised" : "would raise",
                    raises);
    ballast_json_append_all(lines, self->remarks);
    if (job->request->branch == 0)
        ballast_figures_tabulate(lines, ballast_json_get(self->record, "candidates"));
}

json_object *ballast_account_new(const BallastDecision *decision)
{
    const BallastJob *job = &decision->job;
    gboolean acts = ballast_decision_may_act(decision);
    gboolean changes = !ballast_candidate_is_own(decision->chosen);
    json_object *account = new_account(job->request->json,
                                       !changes ? "declined"
                                       : acts   ? "applied"
                                                : "advised",
                                       "", "");
    g_autoptr(GString) reason = g_string_new(NULL);
    g_autoptr(json_object) lines = json_object_new_array();
    g_autoptr(json_object) remarks = json_object_new_array();
    g_autoptr(json_object) hints = json_object_new_array();
    g_autoptr(GPtrArray) deeds = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) savings = g_string_new(NULL);
    BallastAccount self = {job,
                           decision->candidates,
                           ballast_decision_own(decision),
                           decision->chosen,
                           acts,
                           .reason = reason,
                           .record = ballast_json_get(account, "record"),
                           .deeds = deeds,
                           .lines = lines,
                           .remarks = remarks,
                           .hints = hints,
                           .savings = savings};
    ballast_figures_log(self.record, decision);
    if (g_strcmp0(decision->cause, "runaway") == 0)
        ballast_account_explain(&self, decision->cause, "%s", job->runaway);
    else if (decision->cause && (job->request->keys->len > 0 || !changes))
        explain_small(&self);
    else if (ballast_candidate_keeps_files(decision->chosen))
        explain_obstacle(&self);
    for (const BallastMove *const *move = ballast_moves; *move; move++)
        (*move)->tell(&self);
    if (savings->len > 0)
        ballast_say(lines, "%s the same files with less work: %s", acts ? "wrote" : "would write",
                    savings->str);
    if (changes && ballast_candidate_keeps_files(decision->chosen)) {
        if (job->request->keys->len > 0)
            ballast_json_set_text(self.record, "writers_cause", BALLAST_OR(self.cause, "gain"));
        self.cause = "same-files";
    }
    if (!self.cause)
        ballast_account_explain(&self, "gain", "no other plan is predicted to be faster");
    if (changes && job->request->no_change)
        ballast_account_explain(&self, NULL, "it only advises, because %s",
                                job->request->no_change);
    ballast_json_set_text(self.record, "cause", self.cause);
    ballast_json_set_text(self.record, "reason", reason->str);
    add_hints(&self);
    if (!self.silent && job->request->tabulates)
        say_all(ballast_json_get(account, "lines"), decision, &self);
    else if (!self.silent)
        say_briefly(ballast_json_get(account, "lines"), decision, &self);
    return account;
}
