/* A remark is one piece of advice. protocol/remarks.c writes it for the log. */
#pragma once

#include <glib.h>

typedef struct {
    const gchar *name; /* static */
    gdouble value;
    gboolean whole;
} BallastRemarkNumber;

typedef struct {
    const gchar *rule; /* static */
    gchar *table;
    gchar *message;
    GArray *numbers; /* BallastRemarkNumber */
    GPtrArray *statements;
} BallastRemark;

/* A new, empty list of them. */
GPtrArray *ballast_remarks_new(void);
/* Appends a remark with no numbers or statements yet, and returns it. The list owns it. */
BallastRemark *ballast_remarks_add(GPtrArray *remarks, const gchar *rule, const gchar *table,
                                   const gchar *message);

#define ballast_remark_at(remarks, i) ((BallastRemark *)g_ptr_array_index(remarks, i))
