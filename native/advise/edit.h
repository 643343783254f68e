/* Mends the user's statement. The bridge gives its text, and for each part that a rule may change
 * a span: the list [start, end] in bytes. A span that is missing or does not fit spoils the edit,
 * and then the advice goes without a statement. */
#pragma once

#include "advice.h"

typedef struct {
    const gchar *text; /* NULL once spoilt */
    GArray *changes;
} BallastEdit;

void ballast_edit_init(BallastEdit *self, const BallastAdvice *advice);
void ballast_edit_clear(BallastEdit *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastEdit, ballast_edit_clear)

void ballast_edit_spoil(BallastEdit *self);

/* Appends the text of `span` to `out`. */
void ballast_edit_copy(BallastEdit *self, json_object *span, GString *out);

void ballast_edit_replace(BallastEdit *self, json_object *span, const gchar *text);
void ballast_edit_insert_after(BallastEdit *self, json_object *span, const gchar *text);

/* Rewrites a list of `items`, each {span} or {name, starred}, as those at the places in `order`. */
void ballast_edit_arrange(BallastEdit *self, json_object *span, json_object *items,
                          const GArray *order);

/* Adds the statement to `piece`, unless the edit is spoilt. */
void ballast_edit_suggest(BallastEdit *self, json_object *piece);
