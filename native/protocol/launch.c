/*
 * Answers the pre-execution hook: decides each insert of the compiled plan, and replies with the
 * edits, the log's records, and what the post-execution hook is to compare with the result.
 */
#include "edits.h"
#include "hooks.h"
#include "read/advice/line.h"
#include "record.h"
#include "run.h"

#define TEXT_CHARACTERS 120

typedef struct {
    const BallastAsking *asking;
    GPtrArray *all;    /* BallastWeighing */
    GPtrArray *judged; /* those of `all` that have a verdict */
    GPtrArray *told;   /* those of `judged` that get a record of their own in the log */
    GPtrArray *edits;
    json_object *audits; /* the reply's `audits` */
} Launch;

static void clear_launch(Launch *self)
{
    g_ptr_array_unref(self->edits);
    g_ptr_array_unref(self->told);
    g_ptr_array_unref(self->judged);
    g_ptr_array_unref(self->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Launch, clear_launch)

/* Why the analyzer hook left no note of an insert, and so made no early move. */
static const gchar *explain_no_trial(const BallastAsking *self)
{
    const gchar *said = ballast_json_text(self->reading->request, "no_trial",
                                          ballast_json_text(self->memo, "screened", NULL));
    if (said)
        return said;
    if (self->reading->syntax &&
        ballast_node_is(self->reading->syntax->root, "TOK_MERGE TOK_UPDATE_TABLE"))
        return "Ballast adds no shuffle to a MERGE or an UPDATE";
    if (ballast_json_flag(self->memo, "spared"))
        return "it was not chosen when the statement last ran, so no trial compilation was spent "
               "on it";
    return ballast_setting_names_hook(self->reading->hive, BALLAST_ANALYZER_HOOKS)
               ? "the analyzer hook did not weigh the statement"
               : "that needs ballast.hive.BallastHook in " BALLAST_ANALYZER_HOOKS;
}

/*
 * Finds why each move may not be made. A reason in the statement itself goes before the lack of a
 * trial, since no setting would mend it. `note` is NULL if the analyzer hook left none.
 */
static void add_refusals(const BallastAsking *self, const BallastBranch *branch,
                         BallastRequest *request, const BallastNote *note)
{
    BallastMoveSet early = ballast_moves_early();
    request->refusals = ballast_moves_hinder(note ? ~early : BALLAST_ALL_MOVES, self->reading,
                                             branch, request->sinks, self->settings);
    if (note) {
        ballast_refusals_add(&request->refusals, &note->refusals);
        return;
    }
    BALLAST_EACH_MOVE (id, early & ~ballast_moves_off(self->settings))
        request->refusals.of[id] = BALLAST_OR(request->refusals.of[id], explain_no_trial(self));
}

/*
 * Tells the request which early moves were chosen. The compiled plan is Hive's own, unless the
 * analyzer hook has changed it. Whichever it is, the other plan comes from the note.
 */
static void recall_moves(const BallastAsking *self, guint place, BallastRequest *request,
                         const BallastNote *note)
{
    gboolean applied = ballast_json_flag(self->memo, "applied");
    /*
     * The analyzer hook did not act, because of another insert of the statement or because of
     * ballast.mode at that time.
     */
    if (!applied && self->settings->mode == BALLAST_MODE_APPLY && !request->no_change) {
        BALLAST_EACH_MOVE (id, note->made)
            request->refusals.of[id] = "the analyzer hook could only advise on this statement";
        return;
    }
    request->made = note->made;
    request->reshaped = applied;
    if (applied && note->branches) {
        ballast_request_set_branch(request, place + 1, ballast_split_plan_ref(note->split));
        return;
    }
    request->shaped = applied ? request->stock : note->shaped ? note->shaped_plan : note->plan;
    request->stock = note->plan;
    request->merges = note->merges;
}

/* Adds to the facts what stands against each move, and what the analyzer hook and earlier runs have
 * done. The branches of a split plan share one note. */
static void recall(const BallastAsking *self, const BallastBranch *branch, BallastRequest *request)
{
    guint place = branch ? branch->place : 0;
    json_object *notes = ballast_json_get(self->memo, "inserts");
    gboolean branches = ballast_json_flag(ballast_json_at(notes, 0), "branches");
    g_auto(BallastNote) note = ballast_note_read(ballast_json_at(notes, branches ? 0 : place));
    gboolean noted = g_strcmp0(note.table, request->label) == 0;
    add_refusals(self, branch, request, noted ? &note : NULL);
    if (noted && note.made)
        recall_moves(self, place, request, &note);
    ballast_recall_describe(self->recall, request, place);
}

static gboolean is_audited(const BallastAsking *self)
{
    return !ballast_reading_explains(self->reading) &&
           ballast_setting_names_hook(self->reading->hive, BALLAST_POST_HOOKS);
}

/*
 * Adds what the post-execution hook needs to audit the insert. A tally of each task's rows goes
 * into the plan only where the writers differ from Hive's.
 */
static void add_audit(Launch *self, const BallastWeighing *weighing, BallastEdits *edits)
{
    const BallastReading *reading = self->asking->reading;
    const BallastCandidate *runs = ballast_decision_running(&weighing->decision);
    const BallastBranch *branch = weighing->branch;
    json_object *audit = ballast_record_write_audit(weighing->verdict);
    json_object_array_add(self->audits, audit);
    g_autofree gchar *counter = g_strdup_printf(
        "RECORDS_OUT_%.0f_%s", ballast_json_number(branch->json, "id"), branch->label);
    gboolean wrong = ballast_graph_overcounts(reading->graph, branch->sinks);
    ballast_json_set_text(audit, "counter", wrong ? "" : counter);
    json_object_object_add(audit, "predicted",
                           ballast_record_write_prediction(&weighing->decision.job, runs));
    if ((!runs->exchange.reshuffled && !runs->feed.gated) ||
        ballast_reading_lacks(reading, "tally"))
        return;
    ballast_edits_add(edits, edits->now, BALLAST_EDIT_TALLY);
    g_autofree gchar *tallies = ballast_edits_name_tallies(branch->place);
    ballast_json_set_flag(audit, "laned", runs->feed.gated);
    ballast_json_set_text(audit, "tallies", tallies);
}

static BallastVerdict *find_told(const Launch *self, const gchar *table)
{
    for (guint i = 0; i < self->told->len; i++) {
        if (g_str_equal(ballast_weighing_at(self->told, i)->request->label, table))
            return ballast_weighing_at(self->told, i)->verdict;
    }
    return NULL;
}

/*
 * An UPDATE may have a verdict already, for the rows that it inserts. Its split plan of batches is
 * then added to that verdict, and gets no record of its own.
 */
static void add_verdict(Launch *self, BallastWeighing *weighing)
{
    BallastVerdict *earlier = weighing->branch ? NULL : find_told(self, weighing->request->label);
    g_ptr_array_add(self->judged, weighing);
    if (!earlier) {
        g_ptr_array_add(self->told, weighing);
        return;
    }
    if (!earlier->split)
        earlier->split = ballast_split_plan_ref(weighing->verdict->split);
    ballast_lines_extend(earlier->lines, weighing->verdict->lines);
}

/* Decides one insert, and adds its edits. Takes `description`; with NULL it does nothing. */
static void launch(Launch *self, BallastDescription *description, const BallastBranch *branch)
{
    const BallastAsking *asking = self->asking;
    if (!description)
        return;
    guint place = branch ? branch->place : 0;
    recall(asking, branch, description->request);
    /* Before compilation nobody is authorized, so the metastore is not asked. */
    BallastWeighing *weighing = ballast_weighing_new(
        description, branch, ballast_memo_evidence(asking->memo, description->request, place),
        asking->reading->compiled ? asking->host : NULL);
    g_ptr_array_add(self->all, weighing);
    if (weighing->verdict)
        add_verdict(self, weighing);
    if (!weighing->decided)
        return;
    g_auto(BallastEdits) edits;
    ballast_edits_init(&edits, place);
    if (ballast_decision_may_act(&weighing->decision))
        ballast_decision_edit(&weighing->decision, &edits);
    if (branch && is_audited(asking))
        add_audit(self, weighing, &edits);
    ballast_edits_join(self->edits, edits.now);
}

static void launch_all(Launch *self)
{
    const BallastReading *reading = self->asking->reading;
    const BallastSettings *settings = self->asking->settings;
    gboolean splits = settings->split != BALLAST_SPLIT_OFF;
    for (guint i = 0; i < reading->branches->len; i++) {
        const BallastBranch *branch = ballast_reading_branch(reading, i);
        launch(self, ballast_describe_insert(reading, settings, branch, splits, TRUE), branch);
    }
    if (reading->branches->len == 0 || ballast_reading_find_change(reading))
        launch(self, ballast_describe_other(reading, settings, splits), NULL);
    json_object *written = ballast_json_get(reading->graph->json, "written");
    for (guint i = 0; i < ballast_json_length(written); i++) {
        const gchar *table = ballast_json_text_at(written, i);
        if (!find_told(self, table))
            launch(self, ballast_describe_left(reading, settings, table), NULL);
    }
}

static gboolean is_excluded(const Launch *self)
{
    gboolean excluded = FALSE;
    for (guint i = 0; i < self->judged->len; i++)
        excluded |= ballast_weighing_at(self->judged, i)->verdict->cause == BALLAST_CAUSE_EXCLUDED;
    return excluded;
}

/* A new object with the `user`, and the start of the statement's `text` where values may be logged.
 */
static json_object *write_author(const Launch *self)
{
    const BallastReading *reading = self->asking->reading;
    json_object *author = json_object_new_object();
    gboolean shown = reading->syntax && !ballast_json_flag(reading->request, "private_values") &&
                     !is_excluded(self);
    g_autofree gchar *text = shown ? ballast_line_start(reading, TEXT_CHARACTERS) : NULL;
    ballast_json_set_reason(author, "text", text);
    ballast_json_share(author, "user", ballast_json_get(reading->request, "user"));
    return author;
}

/*
 * Adds the guard's line. Outside EXPLAIN, it replaces the one line of a run that the guard left
 * without moves. A dropped move gets no line there, since it was reported when it was dropped.
 */
static void say_guard(const Launch *self, const BallastGuard *guard)
{
    BallastVerdict *first = ballast_weighing_at(self->told, 0)->verdict;
    gboolean explains = ballast_reading_explains(self->asking->reading);
    if (!guard->action || (!explains && guard->action == BALLAST_GUARD_DROPPED))
        return;
    ballast_recall_say_guard(first->lines, first->request->label, guard);
    if (!explains && first->lines->len > 1)
        g_ptr_array_remove_index_fast(first->lines, 0); /* the last line takes its place */
}

/*
 * Reports what the guard did, and prepares the run for the history. `shared` gets the fields that
 * every record of the statement is to have.
 */
static void add_history(Launch *self, json_object *shared, json_object *author)
{
    const BallastAsking *asking = self->asking;
    const BallastRecall *recall = asking->recall;
    g_auto(BallastOutlook) outlook;
    ballast_outlook_init(&outlook, asking, self->judged);
    g_auto(BallastGuard) dropped = ballast_drops_tell(&recall->drops, 0);
    const BallastGuard *guard = outlook.held ? &recall->hold : &dropped;
    g_autoptr(json_object) logged = ballast_recall_write_guard(guard);
    say_guard(self, guard);
    ballast_json_share(shared, "statement", ballast_json_get(recall->kept, "statement"));
    ballast_json_share(shared, "costs", ballast_json_get(recall->kept, "costs"));
    ballast_json_share(shared, "guard", logged);
    if (!is_audited(asking))
        return;
    json_object *run = ballast_run_write(&outlook, recall);
    ballast_json_share(run, "author", author);
    json_object_object_add(asking->reply, "run", run);
    if (asking->host && outlook.run.control)
        ballast_remember_start(run, asking->host);
    if (ballast_json_length(self->audits) == 0)
        json_object_array_add(self->audits, ballast_record_write_audit(
                                                ballast_weighing_at(self->judged, 0)->verdict));
}

void ballast_answer_launch(const BallastAsking *asking)
{
    json_object *decisions = ballast_json_add_list(asking->reply, "decisions");
    g_auto(Launch) self = {asking,
                           g_ptr_array_new_with_free_func((GDestroyNotify)ballast_weighing_free),
                           g_ptr_array_new(),
                           g_ptr_array_new(),
                           ballast_edit_list_new(),
                           ballast_json_add_list(asking->reply, "audits")};
    launch_all(&self);
    json_object_object_add(asking->reply, "edits", ballast_edits_write(self.edits));
    if (self.told->len == 0)
        return;
    g_autoptr(json_object) author = write_author(&self);
    g_autoptr(json_object) shared = json_object_new_object();
    if (asking->recall->kept && !is_excluded(&self))
        add_history(&self, shared, author);
    ballast_json_add_missing(shared, author);
    for (guint i = 0; i < self.told->len; i++) {
        const BallastWeighing *weighing = ballast_weighing_at(self.told, i);
        json_object *decision = ballast_record_write(weighing->verdict, weighing->remarks);
        ballast_json_add_missing(ballast_json_get(decision, "record"), shared);
        json_object_array_add(decisions, decision);
    }
}
