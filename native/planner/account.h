/* What Ballast says of a statement: the decision log's `record`, and the plain `lines`. Each
 * function returns a new object with those two. `facts` is the JSON that a request is parsed from.
 */
#pragma once

#include "decision.h"

/* One account, made from the chosen candidate. */
json_object *ballast_account_new(const BallastDecision *decision);

/* For a statement that was not weighed. */
json_object *ballast_account_new_error(json_object *facts, const GError *error);
json_object *ballast_account_new_declined(json_object *facts, const gchar *cause,
                                          const gchar *reason);
json_object *ballast_account_new_comment(json_object *facts);
