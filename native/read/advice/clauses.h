/* What advice reads in the parse tree of a query or an insert. Each function fills in its first
 * argument. */
#pragma once

#include "line.h"

/* The select list of an INSERT clause, where its items are known and are matched to the table by
 * position. `only` is the one table that the statement reads, or NULL. */
void ballast_clauses_select(BallastSelect *select, const BallastLine *text,
                            const BallastNode *clause, json_object *only);

/* The random distributions that feed the clause `own`, or all of them if that is NULL. */
void ballast_clauses_random(BallastAdviceFacts *facts, const BallastLine *text,
                            const BallastNode *own);

/* For a statement that returns its rows to the client. */
void ballast_clauses_query(BallastQuery *query, const BallastLine *text);

/* Where the statement names a scan's table, if it does so once and with nothing but an alias. */
void ballast_clauses_reference(BallastScan *scan, const BallastLine *text);

/*
 * Whether the statement reads the time, the user or the database. Hive folds those into constants,
 * which may differ in the next run.
 */
gboolean ballast_clauses_read_clock(const BallastSyntax *syntax);
