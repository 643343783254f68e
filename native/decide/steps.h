/* The steps of a decision, one a file, in the order that decide.c takes them. */
#pragma once

#include "decision.h"

/* Chooses the reducer count, routes, and concludes whether that beats Hive's own plan. */
void ballast_balance(BallastDecision *self, gboolean spread);

/* For a plan without a sorted shuffle of its own: concludes whether it should get one. */
void ballast_reshape(BallastDecision *self);

/* Whether a sorted plan might be faster without its shuffle, before anything is estimated. */
gboolean ballast_unsort_may_gain(const BallastRequest *request);
/* After ballast_balance(): concludes anew if it is. */
void ballast_unsort(BallastDecision *self);

/* Names a key that makes more partitions than the ceiling. */
gboolean ballast_guardrails_find_runaway(BallastDecision *self, GError **error);
/* Gives up a change that might pass a limit which the session has set. */
void ballast_guardrails_respect(BallastDecision *self);

/* Works out how far Hive's limits must go up. */
void ballast_guardrails_raise(BallastDecision *self);

/* What the host gets: the record for the log, the lines, and what to change. */
json_object *ballast_reply_new(const BallastDecision *self);
json_object *ballast_reply_new_comment(const BallastRequest *request);
json_object *ballast_reply_new_excluded(const BallastRequest *request, const gchar *reason);
json_object *ballast_reply_new_error(json_object *request, const GError *error);
