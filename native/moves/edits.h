/* The edits that the bridge is to make for one insert. protocol/reply.json explains each kind. */
#pragma once

#include "base/json.h"

typedef struct {
    guint insert;     /* its place among the statement's */
    json_object *now; /* in the hook that asked */
    /* The analyzer hook also has edits for the compiled plan. If they fail, the bridge compiles the
     * statement again as it was written. */
    json_object *after;
    json_object *kept; /* what the pre-execution hook is to know, under each move's name */
} BallastEdits;

void ballast_edits_init(BallastEdits *self, guint insert);
void ballast_edits_clear(BallastEdits *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastEdits, ballast_edits_clear)

/* Each adds an edit to one of the lists, and lends it: for the statement, or for this insert. */
json_object *ballast_edits_add(json_object *list, const gchar *kind);
json_object *ballast_edits_add_own(const BallastEdits *self, json_object *list, const gchar *kind);

/* Sets one of Hive's settings for the statement. */
void ballast_edits_set(json_object *list, const gchar *name, const gchar *value);
void ballast_edits_set_number(json_object *list, const gchar *name, gdouble value);

/* Gives `owner` a `folder` of this insert's own, in which its tasks can leave files. */
void ballast_edits_name_folder(const BallastEdits *self, json_object *owner, const gchar *purpose);
/* Gives `owner` its `faults`: the folder that a worker makes if it cannot load the kernel. */
void ballast_edits_name_faults(json_object *owner);

/* Adds one insert's edits to the statement's. Of two numbers for one setting, the higher stands:
 * the inserts of a statement share its limits. */
void ballast_edits_join(json_object *statement, json_object *insert);
