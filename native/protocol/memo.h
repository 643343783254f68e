/*
 * The memo carries what a statement's next request needs. The bridge hands it back unread. Its
 * fields are:
 *
 * - `evidence`: the host's answers so far.
 * - `refused`: by a move's name, why that move may not be made before compilation.
 * - `tried`: the edits of the last trial that was asked for.
 * - `trials`: how many trials with edits there were.
 * - `inserts`: a BallastNote for each insert.
 * - `applied`: whether the inserts' moves were handed to the bridge.
 * - `screened`: why a trial could not pay.
 * - `spared`: whether the history made a trial needless.
 */
#pragma once

#include "base/json.h"
#include "model/request.h"

/* What the analyzer hook found out about one insert. Its texts are borrowed. */
typedef struct {
    const gchar *table;       /* NULL if the statement writes no table */
    BallastRefusals refusals; /* of the moves that are made before compilation, or failed a trial */
    gboolean weighed;         /* if so, the next two members are set */
    BallastPlan plan;         /* Hive's own */
    gboolean merges;
    BallastMoveSet made;
    BallastSplitPlan *split; /* or NULL; owned by the note */
    gboolean shaped; /* the trial kept the statement's inserts, and gave this one `shaped_plan` */
    BallastPlan shaped_plan;
    gboolean branches; /* the trial made several inserts of this one */
} BallastNote;

BallastNote ballast_note_read(json_object *json);
json_object *ballast_note_write(const BallastNote *self);
void ballast_note_clear(BallastNote *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastNote, ballast_note_clear)

/*
 * The memo's evidence for the insert at `place`. It is empty unless the request has the same
 * sources as when it was gathered.
 */
json_object *ballast_memo_evidence(json_object *memo, const BallastRequest *request, guint place);

/* The object under a key, which is added if there is none. */
json_object *ballast_memo_part(json_object *parent, const gchar *key);
