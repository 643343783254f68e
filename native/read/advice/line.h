/*
 * Rebuilds the statement's text for the rules to mend: on one line, without comments or EXPLAIN.
 * Spans count the bytes of that line.
 */
#pragma once

#include "model/advice-facts.h"
#include "read/reading.h"

typedef struct {
    const BallastSyntax *syntax;
    gsize *offsets; /* for each token, and for the end: how many bytes come before it */
} BallastLine;

/*
 * The reading must have a `syntax`. This also gives the facts their `text`, unless the admin keeps
 * statements out of the log, or has Hive redact this one.
 */
void ballast_line_init(BallastLine *self, const BallastReading *reading, BallastAdviceFacts *facts);
void ballast_line_clear(BallastLine *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastLine, ballast_line_clear)

/*
 * New text: the first `characters` of that line, and "…" if it has more. NULL if the statement may
 * not be shown.
 */
gchar *ballast_line_start(const BallastReading *reading, guint characters);

/*
 * The span from the start of `first` to the end of `last`. It is empty for a node that the parser
 * made up.
 */
BallastTextSpan ballast_line_span(const BallastLine *self, const BallastNode *first,
                                  const BallastNode *last);
/* What follows the keyword that a clause begins with. */
BallastTextSpan ballast_line_body(const BallastLine *self, const BallastNode *clause);
