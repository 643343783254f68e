/* What `ballast check` found, in order. */
#pragma once

#include <glib.h>

typedef enum {
    BALLAST_OK,
    BALLAST_NOTE,    /* a choice, and what it costs */
    BALLAST_WARNING, /* Ballast works, but probably not as meant */
    BALLAST_FAULT,   /* Ballast does not work, or breaks Hive */
} BallastLevel;

typedef struct BallastFindings BallastFindings;

BallastFindings *ballast_findings_new(void);
void ballast_findings_free(BallastFindings *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastFindings, ballast_findings_free)

/* `id` is a literal that scripts may rely on: docs/command.md lists them. */
void ballast_findings_add(BallastFindings *self, BallastLevel level, const gchar *id,
                          const gchar *format, ...) G_GNUC_PRINTF(4, 5);

/* Says how to mend the finding that was added last. */
void ballast_findings_mend(BallastFindings *self, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

guint ballast_findings_count(const BallastFindings *self, BallastLevel level);

void ballast_findings_print(const BallastFindings *self);
void ballast_findings_print_json(const BallastFindings *self);
