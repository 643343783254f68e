/* Hive prunes a source's default partition as if its key were NULL, but gives its rows the
 * partition's name. Under substr(day, 1, 7) the first batch would read it and reject '__HIVE_', and
 * the batch that wants '__HIVE_' would not read it. So both values must be in one range.
 */
#pragma once

#include "estimate/facts.h"
#include "key.h"

/* Makes such values aliases in `keys`, a BallastSplitKey for each dynamic key. FALSE if there may
 * be others, as of a key that is made of several columns. */
gboolean ballast_pruning_reconcile(BallastFacts *facts, GArray *keys);
