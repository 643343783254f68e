/* Which records the report takes: --since, --until and --table. */
#pragma once

#include "base/json.h"

/* All zeros take every record. */
typedef struct {
    GDateTime *since; /* the first moment that counts */
    GDateTime *until; /* the first that does not */
    GStrv tables;     /* patterns, as in ballast.tables.allow */
} BallastFilter;

/* Each option may be NULL. The error is in G_OPTION_ERROR. */
gboolean ballast_filter_init(BallastFilter *self, const gchar *since, const gchar *until,
                             GStrv tables, GError **error);
void ballast_filter_clear(BallastFilter *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastFilter, ballast_filter_clear)

gboolean ballast_filter_takes(const BallastFilter *self, json_object *record);
