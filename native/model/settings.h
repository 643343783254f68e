/* The ballast.* settings, parsed and checked. docs/settings.md says what each means. */
#pragma once

#include "factors.h"

typedef enum { BALLAST_MODE_APPLY, BALLAST_MODE_ADVISE, BALLAST_MODE_OFF } BallastMode;

typedef enum { BALLAST_SPLIT_SUGGEST, BALLAST_SPLIT_APPLY, BALLAST_SPLIT_OFF } BallastSplitMode;

typedef struct {
    BallastMode mode;
    BallastSplitMode split;
    gint64 min_bytes;
    gint64 reducers; /* 0 lets Ballast choose */
    gint64 slots;    /* 0 uses the count that the bridge reports */
    gint64 file_cost;
    gint64 sample_bytes;
    gint64 max_partitions;
    gint64 timeout_ms;
    gboolean history;
    gboolean measures;     /* each recurring statement gets one run with Hive's own plan */
    gboolean own_prices;   /* the session changed ballast.slots or the cost of a file */
    BallastFactors costs;  /* ballast.costs: the factors before they are fitted to any run */
    gchar *request_dir;    /* or NULL */
    GStrv silenced;        /* ids of advice rules; never NULL */
    GStrv admins_silenced; /* the rules that the admin has silenced, whatever a session sets */
    GStrv moves_off;       /* names of moves; never NULL */
    GStrv allowed;         /* patterns for db.table, in lower case; never NULL */
    GStrv denied;
} BallastSettings;

/* Fills in the defaults. */
void ballast_settings_init(BallastSettings *self);
void ballast_settings_copy(BallastSettings *self, const BallastSettings *from);
void ballast_settings_clear(BallastSettings *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastSettings, ballast_settings_clear)

/*
 * Parses one setting. Letter case and spaces round `value` do not matter, and an empty value means
 * the default. An error names the setting, and the values that it takes.
 */
gboolean ballast_settings_set(BallastSettings *self, const gchar *name, const gchar *value,
                              GError **error);

/* Replaces `list` with the patterns of a list of tables, such as "sales.*, web.clicks". The error
 * begins with `name`. */
gboolean ballast_tables_parse(GStrv *list, const gchar *name, const gchar *value, GError **error);
/* Whether one of those patterns matches a db.table. */
gboolean ballast_tables_list(GStrv patterns, const gchar *table);
