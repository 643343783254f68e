/* A statement as it was written, for the rules to mend: on one line, without comments or EXPLAIN.
 * Spans count the bytes of that line. */
#pragma once

#include "model/advice-facts.h"
#include "read/reading.h"

typedef struct {
    const BallastSyntax *syntax;
    gsize *offsets; /* for each token, and for the end: how many bytes come before it */
} BallastLine;

/* The reading has its syntax. Gives the facts their `text`, unless the admin keeps statements out
 * of the log, or has Hive redact this one. */
void ballast_line_init(BallastLine *self, const BallastReading *reading, BallastAdviceFacts *facts);
void ballast_line_clear(BallastLine *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastLine, ballast_line_clear)

/* New text: so many characters of that line, and "…" if it has more. NULL where it has no `text`.
 */
gchar *ballast_line_start(const BallastReading *reading, guint characters);

/* Empty for a node that the parser made up. */
BallastTextSpan ballast_line_span(const BallastLine *self, const BallastNode *first,
                                  const BallastNode *last);
/* What follows the keyword that a clause begins with. */
BallastTextSpan ballast_line_body(const BallastLine *self, const BallastNode *clause);
