/* Keeps a split plan from losing the rows of a source's default partition. Hive prunes that
 * partition as if its key were NULL, but gives its rows the partition's name as their value.
 *
 * Say that the target's key is substr(day, 1, 7). The first batch, which has NULL, would read the
 * partition and reject its rows, whose key is '__HIVE_'. The batch that wants '__HIVE_' would not
 * read the partition. So both values must be in one range. */
#pragma once

#include "estimate/facts.h"
#include "key.h"

/* Makes such values aliases (see key.h) in `keys`, which has a BallastSplitKey for each dynamic
 * key. FALSE if some may have been missed, as for a key that is made of several columns. */
gboolean ballast_pruning_reconcile(BallastFacts *facts, GArray *keys);
