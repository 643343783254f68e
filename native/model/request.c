/* Builds and frees a BallastRequest, and works out a few figures from its facts. */
#include "request.h"

#include <math.h>

#define FEW_ROWS 10000
/* An input this small is a VALUES clause, or a table with a row or two. */
#define FEW_BYTES 4096
#define LEAST_FILE_COSTS 64 /* times ballast.file.cost.bytes */

const gchar *ballast_shape_name(BallastShape shape)
{
    static const gchar *const names[] = {"sorted", "map-only", "bucket-locked", "distributed",
                                         "fused"};
    return names[shape];
}

BallastTrace ballast_trace_new(const GArray *places, guint columns, gboolean plain, gdouble step)
{
    BallastTrace trace = {
        .traced = TRUE, .plain = plain && places->len == 1, .step = places->len == 1 ? step : 0};
    for (guint i = 0; i < places->len; i++) {
        gint column = g_array_index(places, gint, i);
        if (column < 0 || column >= (gint)MIN(columns, BALLAST_MAX_COLUMNS))
            return (BallastTrace){0};
        trace.columns |= (guint64)1 << column;
    }
    return trace;
}

static void clear_source(gpointer data)
{
    BallastSource *source = data;
    g_ptr_array_unref(source->partitions);
    g_array_unref(source->columns);
}

BallastRequest *ballast_request_new(const BallastSettings *settings, const gchar *db,
                                    const gchar *table)
{
    BallastRequest *self = g_new(BallastRequest, 1);
    *self = (BallastRequest){
        .hive = {.default_partition = ""},
        .query_id = "",
        .authorized = TRUE,
        .millis_left = (gdouble)settings->timeout_ms,
        .costs = settings->costs,
        .db = g_strdup(db),
        .table = g_strdup(table),
        .label = g_strconcat(db, ".", table, NULL),
        .location = "",
        .sinks = g_array_new(FALSE, FALSE, sizeof(guint)),
        .inserts = 1,
        .static_keys = g_array_new(FALSE, FALSE, sizeof(BallastKey)),
        .keys = g_array_new(FALSE, FALSE, sizeof(BallastKey)),
        .sources = g_array_new(FALSE, FALSE, sizeof(BallastSource)),
        .bulk = {.written = 1, .parsed = 1},
        .senders_beside = 1,
        .stock = {.shape = BALLAST_SHAPE_FUSED},
    };
    g_array_set_clear_func(self->sources, clear_source);
    ballast_settings_copy(&self->settings, settings);
    return self;
}

void ballast_request_free(BallastRequest *self)
{
    ballast_settings_clear(&self->settings);
    g_clear_pointer(&self->history.last.keys, g_array_unref);
    g_clear_pointer(&self->history.before.keys, g_array_unref);
    g_clear_pointer(&self->history.forecasts, g_array_unref);
    g_free(self->db);
    g_free(self->table);
    g_free(self->label);
    g_array_unref(self->sinks);
    g_array_unref(self->static_keys);
    g_array_unref(self->keys);
    g_array_unref(self->sources);
    g_clear_pointer(&self->pieces, ballast_pieces_free);
    ballast_split_plan_unref(self->split);
    g_free(self);
}

BallastSource *ballast_request_add_source(BallastRequest *self)
{
    BallastSource source = {.index = self->sources->len,
                            .db = "",
                            .table = "",
                            .partitions = g_ptr_array_new(),
                            .columns = g_array_new(FALSE, FALSE, sizeof(BallastColumn))};
    g_array_append_val(self->sources, source);
    return ballast_request_source(self, source.index);
}

void ballast_request_set_branch(BallastRequest *self, guint branch, BallastSplitPlan *split)
{
    self->branch = branch;
    self->split = split;
    self->settings.sample_bytes = 0; /* each branch would read its own sample of the one source */
}

gdouble ballast_bulk_row_bytes(const BallastBulk *self, gdouble text_bytes)
{
    return self->least_row_bytes + (self->texts > 0 ? text_bytes : 0);
}

gdouble ballast_request_fixed_reducers(const BallastRequest *self)
{
    return self->settings.reducers > 0 ? (gdouble)self->settings.reducers
                                       : self->hive.user_reducers;
}

gdouble ballast_request_least_file_bytes(const BallastRequest *self)
{
    return (gdouble)self->settings.file_cost * LEAST_FILE_COSTS;
}

gdouble ballast_request_most_rows(const BallastRequest *self)
{
    gdouble rows = self->sources->len > 0 ? 0 : INFINITY;
    for (guint i = 0; i < self->sources->len; i++) {
        gdouble most = ballast_request_source(self, i)->most_rows;
        rows += most > 0 ? most : INFINITY;
    }
    return rows;
}

gboolean ballast_request_is_small(const BallastRequest *self)
{
    return self->input_bytes < (gdouble)self->settings.min_bytes || ballast_request_is_tiny(self);
}

gboolean ballast_request_is_tiny(const BallastRequest *self)
{
    return self->input_bytes < MIN((gdouble)self->settings.min_bytes, FEW_BYTES) ||
           (self->settings.min_bytes > 0 && ballast_request_most_rows(self) <= FEW_ROWS);
}
