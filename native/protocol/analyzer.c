#include "hooks.h"
#include "read/describe.h"

/* Each trial that fails rules a move out, so only evidence that keeps changing could need more. */
#define MAX_TRIALS 4

/* A trial is compiled as EXPLAIN is, which adds statistics that the real plan may lack. */
static json_object *ask_for_trial(const BallastAsking *self, json_object *edits)
{
    json_object *hive = self->reading->hive;
    json_object *trial = ballast_json_add_object(self->reply, "try");
    json_object *all = ballast_json_add_list(trial, "edits");
    if (ballast_hive_sorts_always(hive))
        ballast_edits_set(all, ballast_hive_sort_setting(hive), ballast_hive_sort_always(hive));
    ballast_edits_join(all, edits);
    return trial;
}

static gboolean has_open_move(const BallastAsking *self, json_object *refusals)
{
    for (const BallastMove *const *move = ballast_moves; *move; move++) {
        if ((*move)->prepare && !ballast_json_get(refusals, (*move)->name) &&
            !ballast_move_is_off(*move, self->settings))
            return TRUE;
    }
    return FALSE;
}

/* Returns NULL where no move is open to the insert, so that nothing need be estimated yet. */
static BallastWeighing *weigh(const BallastAsking *self, const BallastBranch *branch,
                              json_object *entry)
{
    g_autoptr(json_object) facts =
        branch ? ballast_describe_insert(self->reading, branch,
                                         self->settings->split == BALLAST_SPLIT_APPLY, FALSE)
               : ballast_describe_other(self->reading, FALSE);
    json_object *insert = ballast_json_get(facts, "insert");
    if (!ballast_json_get(insert, "sinks"))
        return NULL;
    json_object *refusals =
        ballast_moves_hinder(self->reading, branch, insert, self->settings, TRUE);
    ballast_json_add_missing(refusals, ballast_json_get(self->memo, "refused"));
    json_object_object_add(entry, "refusals", refusals);
    g_autofree gchar *label = ballast_request_name_table(facts);
    ballast_json_set_text(entry, "table", label);
    if (!has_open_move(self, refusals) ||
        ballast_json_number(insert, "input_bytes") < (gdouble)self->settings->min_bytes)
        return NULL;
    /* Even where Hive sorts after it, such a clause sends each partition to one reducer first. */
    if (!ballast_json_get(refusals, "sort") && branch && branch->sorted &&
        ballast_json_flag(insert, "distributes"))
        ballast_json_set_text(ballast_json_get(insert, "plan"), "shape",
                              ballast_shape_name(BALLAST_SHAPE_DISTRIBUTED));
    json_object *all = ballast_moves_hinder(self->reading, branch, insert, self->settings, FALSE);
    ballast_json_add_missing(all, refusals);
    json_object_object_add(insert, "refusals", all);
    ballast_json_set_flag(facts, "compiling", TRUE);
    ballast_json_share(facts, "authorized", ballast_json_get(self->reading->request, "authorized"));
    ballast_json_share(entry, "plan", ballast_json_get(insert, "plan"));
    ballast_json_share(entry, "merges", ballast_json_get(insert, "merges"));
    ballast_recall_describe(self->recall, facts, branch ? branch->place : 0);
    json_object *evidence = ballast_memo_evidence(self->memo, facts, branch ? branch->place : 0);
    return ballast_weighing_new(g_steal_pointer(&facts), branch, evidence, self->host);
}

/* The inserts of a statement are compiled together, so their moves are tried together. */
typedef struct {
    GPtrArray *weighings; /* with NULL for an insert that was not weighed */
    json_object *entries; /* of the memo */
    json_object *moves;
    json_object *edits;
    json_object *after;
    gboolean acts;
    gboolean wants_sample;
} Round;

static void free_weighing(gpointer weighing)
{
    if (weighing)
        ballast_weighing_free(weighing);
}

static void clear_round(Round *round)
{
    g_ptr_array_unref(round->weighings);
    json_object_put(round->moves);
    json_object_put(round->edits);
    json_object_put(round->after);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, clear_round)

static void add_choice(const BallastAsking *self, Round *round, const BallastWeighing *weighing,
                       json_object *entry)
{
    const BallastDecision *decision = &weighing->decision;
    g_autoptr(json_object) made = ballast_candidate_early_moves(decision->chosen);
    round->wants_sample |= ballast_decision_wants_sample(decision);
    if (ballast_json_length(made) == 0)
        return;
    g_auto(BallastEdits) edits;
    ballast_edits_init(&edits, weighing->branch ? weighing->branch->place : 0);
    ballast_decision_prepare(decision, self->reading, weighing->branch, &edits);
    ballast_json_share(entry, "made", made);
    ballast_json_share(entry, "kept", edits.kept);
    ballast_json_append_all(round->moves, made);
    ballast_edits_join(round->edits, edits.now);
    json_object *step = ballast_json_append_object(round->after);
    ballast_json_share(step, "edits", edits.after);
    round->acts &= ballast_decision_may_act(decision);
}

static void init_round(const BallastAsking *self, Round *round)
{
    *round = (Round){g_ptr_array_new_with_free_func(free_weighing),
                     ballast_json_add_list(self->memo, "inserts"),
                     json_object_new_array(),
                     json_object_new_array(),
                     json_object_new_array(),
                     .acts = TRUE};
    json_object *decisions = ballast_json_add_list(self->reply, "decisions");
    for (guint i = 0; i < MAX(self->reading->branches->len, 1); i++) {
        json_object *entry = ballast_json_append_object(round->entries);
        BallastWeighing *weighing = weigh(self, ballast_reading_branch(self->reading, i), entry);
        g_ptr_array_add(round->weighings, weighing);
        if (weighing && weighing->account)
            json_object_array_add(decisions, json_object_get(weighing->account));
        if (weighing && weighing->decided)
            add_choice(self, round, weighing, entry);
    }
}

static const gchar *check_move(const BallastAsking *self, const Round *round,
                               const BallastReading *tried, const BallastMove *move)
{
    const gchar *obstacle = NULL;
    for (guint i = 0; !obstacle && i < round->weighings->len; i++) {
        const BallastWeighing *weighing = round->weighings->pdata[i];
        const BallastBranch *before = ballast_reading_branch(self->reading, i);
        g_autoptr(BallastCandidate) own =
            ballast_candidate_new(before ? &before->plan : &(BallastPlan){0});
        obstacle = move->check(
            &(BallastTrial){self->reading, tried, before, ballast_reading_branch(tried, i),
                            weighing && weighing->decided ? weighing->decision.chosen : own});
    }
    return obstacle;
}

/* Returns whether the trial's plan will do, and otherwise rules out the move that is at fault. */
static gboolean judge_trial(const BallastAsking *self, const Round *round)
{
    json_object *trial = ballast_json_get(self->reading->request, "trial");
    const gchar *failure = ballast_json_text(trial, "failure", NULL);
    g_autoptr(BallastReading) tried = ballast_reading_new(self->reading->request, trial);
    gboolean planned =
        self->reading->branches->len > 0 ? tried->branches->len > 0 : tried->compiled;
    gboolean sound = TRUE;
    for (const BallastMove *const *move = ballast_moves; *move && (sound || failure); move++) {
        /* A later move may be what the new shape is for. */
        gboolean later = !(*move)->prepare && (*move)->check && !failure && planned;
        if (!later && ballast_json_find(round->moves, (*move)->name) < 0)
            continue;
        /* Without a plan, there is only the failure to tell. */
        const gchar *obstacle = planned ? check_move(self, round, tried, *move) : NULL;
        if (!obstacle && (failure || !planned))
            obstacle = BALLAST_OR(failure, "Hive then plans other branches");
        ballast_json_set_reason(ballast_memo_part(self->memo, "refused"), (*move)->name, obstacle);
        sound &= !obstacle;
    }
    BALLAST_EACH (entry, sound && tried->branches->len > 0 ? round->entries : NULL) {
        if (tried->branches->len == self->reading->branches->len)
            json_object_object_add(
                entry, "shaped_plan",
                ballast_plan_to_json(&ballast_reading_branch(tried, entry_at.index)->plan));
        else
            ballast_json_set_flag(entry, "branches", TRUE);
    }
    return sound;
}

/* Returns FALSE if a move was ruled out, so that the statement must be weighed again. */
static gboolean play_round(const BallastAsking *self)
{
    g_auto(Round) round;
    init_round(self, &round);
    gdouble trials = ballast_json_number(self->memo, "trials");
    if (round.wants_sample) {
        ballast_json_set_flag(self->reply, "authorize", TRUE);
    } else if (ballast_json_length(round.moves) == 0) {
        return TRUE;
    } else if (json_object_equal(round.edits, ballast_json_get(self->memo, "tried"))) {
        json_object_object_del(self->memo, "tried");
        if (!judge_trial(self, &round))
            return FALSE;
        ballast_json_set_flag(self->memo, "applied", round.acts);
        ballast_json_share(self->reply, "edits", round.acts ? round.edits : NULL);
        ballast_json_share(self->reply, "after",
                           round.acts && !ballast_reading_explains(self->reading) ? round.after
                                                                                  : NULL);
    } else if (trials < MAX_TRIALS) {
        ballast_json_share(ask_for_trial(self, round.edits), "after", round.after);
        ballast_json_share(self->memo, "tried", round.edits);
        ballast_json_set_count(self->memo, "trials", trials + 1);
    } else {
        ballast_json_set_text(self->reply, "error", "its trials did not settle on one plan");
    }
    return TRUE;
}

void ballast_answer_analyzer(const BallastAsking *asking)
{
    if (asking->reading->compiled) {
        while (!play_round(asking))
            continue;
        return;
    }
    json_object *refusals =
        ballast_moves_hinder(asking->reading, NULL, NULL, asking->settings, TRUE);
    json_object_object_add(asking->memo, "refused", refusals);
    if (ballast_recall_spares_trial(asking->recall))
        ballast_json_set_flag(asking->memo, "spared", TRUE);
    else if (has_open_move(asking, refusals))
        ask_for_trial(asking, NULL);
}
