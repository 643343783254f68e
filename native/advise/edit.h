/* Mends the user's statement, by changing spans of its text. A span that is empty or does not fit
 * spoils the edit, and then the advice goes without a statement. */
#pragma once

#include "advice.h"

typedef struct {
    const gchar *text; /* NULL once spoilt */
    GArray *changes;
} BallastTextEdit;

void ballast_edit_init(BallastTextEdit *self, const BallastAdvice *advice);
void ballast_edit_clear(BallastTextEdit *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastTextEdit, ballast_edit_clear)

void ballast_edit_spoil(BallastTextEdit *self);

/* Appends the text of `span` to `out`. */
void ballast_edit_copy(BallastTextEdit *self, BallastTextSpan span, GString *out);

void ballast_edit_replace(BallastTextEdit *self, BallastTextSpan span, const gchar *text);
void ballast_edit_insert_after(BallastTextEdit *self, BallastTextSpan span, const gchar *text);

/* Rewrites the list as its items at the places in `order`, which are guint. */
void ballast_edit_arrange(BallastTextEdit *self, const BallastTextList *list, const GArray *order);

/* Adds the statement to `piece`, unless the edit is spoilt. */
void ballast_edit_suggest(BallastTextEdit *self, BallastRemark *piece);
