/*
 * Answers the analyzer hook, which runs before the statement is compiled. Java sends several
 * requests in turn. The first replies ask for a trial compilation of the statement as it is, and
 * then for one with the edits of the chosen moves. If that plan passes the moves' checks, the last
 * reply has the edits. If not, the move at fault is refused and the planner chooses again.
 */
#include "edits.h"
#include "hooks.h"
#include "record.h"
#include "screen.h"
#include "wire/values.h"

/* Each trial that fails rules a move out, so only evidence that keeps changing could need more. */
#define MAX_TRIALS 4

/*
 * A trial is compiled like an EXPLAIN, which adds statistics that the real plan may lack. Those
 * must not change whether Hive sorts, so its setting for that is pinned where it always does.
 */
static json_object *ask_for_trial(const BallastAsking *self, const GPtrArray *edits)
{
    json_object *hive = self->reading->hive;
    g_autoptr(GPtrArray) all = ballast_edit_list_new();
    if (ballast_hive_sorts_always(hive))
        ballast_edits_set(all, ballast_hive_sort_setting(hive), ballast_hive_sort_always(hive));
    if (edits)
        ballast_edits_join(all, edits);
    json_object *trial = ballast_json_add_object(self->reply, "try");
    json_object_object_add(trial, "edits", ballast_edits_write(all));
    return trial;
}

static gboolean has_open_move(const BallastAsking *self, const BallastRefusals *refusals)
{
    return (ballast_moves_early() & ~ballast_refusals_moves(refusals) &
            ~ballast_moves_off(self->settings)) != 0;
}

/*
 * One round of deciding. The inserts of a statement are compiled together, so their moves are tried
 * together.
 */
typedef struct {
    GPtrArray *weighings; /* with NULL for an insert that was not weighed */
    GArray *notes;        /* a BallastNote for each */
    BallastMoveSet moves;
    GPtrArray *edits;
    json_object *after;    /* the reply's `after`: edits for the compiled plan */
    BallastReading *tried; /* the trial's plan, once that is judged */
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
    g_array_unref(round->notes);
    g_ptr_array_unref(round->edits);
    g_ptr_array_unref(round->weighings);
    json_object_put(round->after);
    g_clear_pointer(&round->tried, ballast_reading_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, clear_round)

/*
 * The moves that the memo has as refused. The texts are copied, since a failed trial overwrites
 * those in the memo.
 */
static BallastRefusals recall_refusals(const BallastAsking *self)
{
    BallastRefusals refusals = ballast_refusals_read(ballast_json_get(self->memo, "refused"));
    BALLAST_EACH_MOVE (id, ballast_refusals_moves(&refusals))
        refusals.of[id] = ballast_graph_keep(self->reading->graph, "%s", refusals.of[id]);
    return refusals;
}

/* Returns NULL where no move is open to the insert, so that nothing need be estimated yet. */
static BallastWeighing *weigh(const BallastAsking *self, const BallastBranch *branch,
                              BallastNote *note)
{
    const BallastReading *reading = self->reading;
    g_autoptr(BallastDescription) description =
        branch ? ballast_describe_insert(reading, self->settings, branch,
                                         self->settings->split == BALLAST_SPLIT_APPLY, FALSE)
               : ballast_describe_other(reading, self->settings, FALSE);
    if (!description || description->request->sinks->len == 0)
        return NULL;
    BallastRequest *request = description->request;
    BallastRefusals earlier = recall_refusals(self);
    note->table = ballast_graph_keep(reading->graph, "%s", request->label);
    note->refusals = ballast_moves_hinder(ballast_moves_early(), reading, branch, request->sinks,
                                          self->settings);
    ballast_refusals_add(&note->refusals, &earlier);
    if (!has_open_move(self, &note->refusals) ||
        request->input_bytes < (gdouble)self->settings->min_bytes)
        return NULL;
    /* Even where Hive sorts after it, a DISTRIBUTE BY sends each partition to one reducer first. */
    if (!note->refusals.of[BALLAST_MOVE_SORT] && branch && branch->sorted && request->distributes)
        request->stock.shape = BALLAST_SHAPE_DISTRIBUTED;
    request->refusals = ballast_moves_hinder(~ballast_moves_early(), reading, branch,
                                             request->sinks, self->settings);
    ballast_refusals_add(&request->refusals, &note->refusals);
    request->compiling = request->unsettled = TRUE;
    request->authorized = ballast_json_flag(reading->request, "authorized");
    note->weighed = TRUE;
    note->plan = request->stock;
    note->merges = request->merges;
    guint place = branch ? branch->place : 0;
    ballast_recall_describe(self->recall, request, place);
    json_object *evidence = ballast_memo_evidence(self->memo, request, place);
    return ballast_weighing_new(g_steal_pointer(&description), branch, evidence, self->host);
}

static void add_choice(const BallastAsking *self, Round *round, const BallastWeighing *weighing,
                       BallastNote *note)
{
    const BallastDecision *decision = &weighing->decision;
    round->wants_sample |= ballast_decision_wants_sample(decision);
    note->made = decision->chosen->moves & ballast_moves_early();
    if (!note->made)
        return;
    note->split = ballast_split_plan_ref(decision->chosen->exchange.split);
    g_auto(BallastEdits) edits;
    ballast_edits_init(&edits, weighing->branch ? weighing->branch->place : 0);
    ballast_decision_prepare(decision, self->reading, weighing->branch, &edits);
    round->moves |= note->made;
    ballast_edits_join(round->edits, edits.now);
    json_object_object_add(ballast_json_append_object(round->after), "edits",
                           ballast_edits_write(edits.after));
    round->acts &= ballast_decision_may_act(decision);
}

static void init_round(const BallastAsking *self, Round *round)
{
    *round = (Round){.weighings = g_ptr_array_new_with_free_func(free_weighing),
                     .notes = g_array_new(FALSE, FALSE, sizeof(BallastNote)),
                     .edits = ballast_edit_list_new(),
                     .after = json_object_new_array(),
                     .acts = TRUE};
    g_array_set_clear_func(round->notes, (GDestroyNotify)ballast_note_clear);
    json_object *decisions = ballast_json_add_list(self->reply, "decisions");
    for (guint i = 0; i < MAX(self->reading->branches->len, 1); i++) {
        BallastNote note = {0};
        BallastWeighing *weighing = weigh(self, ballast_reading_branch(self->reading, i), &note);
        g_ptr_array_add(round->weighings, weighing);
        if (weighing && weighing->verdict)
            json_object_array_add(decisions,
                                  ballast_record_write(weighing->verdict, weighing->remarks));
        if (weighing && weighing->decided)
            add_choice(self, round, weighing, &note);
        g_array_append_val(round->notes, note);
    }
}

static const gchar *check_move(const BallastAsking *self, const Round *round,
                               const BallastMove *move)
{
    const gchar *obstacle = NULL;
    for (guint i = 0; !obstacle && i < round->weighings->len; i++) {
        const BallastWeighing *weighing = round->weighings->pdata[i];
        const BallastBranch *before = ballast_reading_branch(self->reading, i);
        g_autoptr(BallastCandidate) own =
            ballast_candidate_new(before ? &before->plan : &(BallastPlan){0});
        obstacle = move->check(&(BallastTrial){
            self->reading, round->tried, before, ballast_reading_branch(round->tried, i),
            weighing && weighing->decided ? weighing->decision.chosen : own});
    }
    return obstacle;
}

static void note_shapes(const BallastAsking *self, Round *round)
{
    const BallastReading *tried = round->tried;
    for (guint i = 0; tried->branches->len > 0 && i < round->notes->len; i++) {
        BallastNote *note = &g_array_index(round->notes, BallastNote, i);
        note->shaped = tried->branches->len == self->reading->branches->len;
        note->branches = !note->shaped;
        if (note->shaped)
            note->shaped_plan = ballast_reading_branch(tried, i)->plan;
    }
}

/* Returns whether the trial's plan will do, and otherwise rules out the move that is at fault. */
static gboolean judge_trial(const BallastAsking *self, Round *round)
{
    json_object *trial = ballast_json_get(self->reading->request, "trial");
    const gchar *failure = ballast_json_text(trial, "failure", NULL);
    const BallastReading *tried = round->tried = ballast_reading_new(self->reading->request, trial);
    gboolean planned =
        self->reading->branches->len > 0 ? tried->branches->len > 0 : tried->compiled;
    gboolean sound = TRUE;
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES) {
        const BallastMove *move = ballast_moves[id];
        /*
         * A move made after compiling is checked too, since the new shape may be only for its sake.
         */
        gboolean later = !move->prepare && move->check && !failure && planned;
        if (!(sound || failure) || !(later || ballast_moves_have(round->moves, id)))
            continue;
        /* Without a plan, there is only the failure to tell. */
        const gchar *obstacle = planned && move->check ? check_move(self, round, move) : NULL;
        if (!obstacle && (failure || !planned))
            obstacle = BALLAST_OR(failure, "Hive then plans other branches");
        ballast_json_set_reason(ballast_memo_part(self->memo, "refused"), ballast_move_name(id),
                                obstacle);
        sound &= !obstacle;
    }
    if (sound)
        note_shapes(self, round);
    return sound;
}

/* Returns FALSE if a move was ruled out, so that the statement must be weighed again. */
static gboolean play_round(const BallastAsking *self, Round *round)
{
    g_autoptr(json_object) edits = ballast_edits_write(round->edits);
    gdouble trials = ballast_json_number(self->memo, "trials");
    if (round->wants_sample) {
        ballast_json_set_flag(self->reply, "authorize", TRUE);
    } else if (!round->moves) {
        return TRUE;
    } else if (json_object_equal(edits, ballast_json_get(self->memo, "tried"))) {
        json_object_object_del(self->memo, "tried");
        if (!judge_trial(self, round))
            return FALSE;
        ballast_json_set_flag(self->memo, "applied", round->acts);
        ballast_json_share(self->reply, "edits", round->acts ? edits : NULL);
        ballast_json_share(self->reply, "after",
                           round->acts && !ballast_reading_explains(self->reading) ? round->after
                                                                                   : NULL);
    } else if (trials < MAX_TRIALS) {
        ballast_json_share(ask_for_trial(self, round->edits), "after", round->after);
        ballast_json_share(self->memo, "tried", edits);
        ballast_json_set_count(self->memo, "trials", trials + 1);
    } else {
        ballast_json_set_text(self->reply, "error", "its trials did not settle on one plan");
    }
    return TRUE;
}

static void answer_compiled(const BallastAsking *self)
{
    for (gboolean settled = FALSE; !settled;) {
        g_auto(Round) round;
        init_round(self, &round);
        settled = play_round(self, &round);
        json_object *notes = ballast_json_add_list(self->memo, "inserts");
        for (guint i = 0; i < round.notes->len; i++)
            json_object_array_add(notes,
                                  ballast_note_write(&g_array_index(round.notes, BallastNote, i)));
    }
}

void ballast_answer_analyzer(const BallastAsking *asking)
{
    json_object *outline = ballast_json_get(asking->reading->request, "outline");
    if (outline) {
        ballast_json_set_reason(asking->reply, "no_trial",
                                ballast_screen_outline(outline, asking->settings));
        return;
    }
    if (asking->reading->compiled) {
        answer_compiled(asking);
        return;
    }
    BallastRefusals refusals =
        ballast_moves_hinder(ballast_moves_early(), asking->reading, NULL, NULL, asking->settings);
    json_object_object_add(asking->memo, "refused", ballast_refusals_write(&refusals));
    if (ballast_recall_spares_trial(asking->recall))
        ballast_json_set_flag(asking->memo, "spared", TRUE);
    else if (has_open_move(asking, &refusals))
        ask_for_trial(asking, NULL);
}
