#include "lookup.h"

#include <math.h>

#define LATEST 32

static gboolean has_time(const BallastAdvice *self)
{
    return g_get_monotonic_time() < self->deadline;
}

/* The metastore may know another table by the name of a temporary target. */
static gboolean may_ask(const BallastAdvice *self, const gchar *db, const gchar *table)
{
    const BallastRequest *request = self->decision ? self->decision->job.request : NULL;
    return has_time(self) && !(request && (request->temporary || request->closed) &&
                               g_str_equal(db, request->db) && g_str_equal(table, request->table));
}

void ballast_place_clear(BallastPlace *self)
{
    g_clear_pointer(&self->partitions, g_ptr_array_unref);
}

BallastTable *ballast_lookup_table(BallastAdvice *self, const gchar *db, const gchar *table)
{
    return may_ask(self, db, table) ? ballast_metastore_get_table(self->metastore, db, table, NULL)
                                    : NULL;
}

GPtrArray *ballast_lookup_few_names(BallastAdvice *self, const gchar *db, const gchar *table,
                                    gdouble most)
{
    return may_ask(self, db, table)
               ? ballast_metastore_get_few_names(self->metastore, db, table, most, NULL)
               : NULL;
}

GPtrArray *ballast_lookup_names(BallastAdvice *self, const gchar *db, const gchar *table)
{
    return ballast_lookup_few_names(
        self, db, table, self->decision ? self->decision->job.facts->allowance.names : INFINITY);
}

GPtrArray *ballast_lookup_latest(BallastAdvice *self, const gchar *db, const gchar *table)
{
    g_autoptr(GPtrArray) names = ballast_lookup_names(self, db, table);
    if (!names || !has_time(self))
        return NULL;
    g_ptr_array_remove_range(names, 0, names->len - MIN(names->len, LATEST));
    return ballast_metastore_get_partitions(self->metastore, db, table, names, NULL);
}

GPtrArray *ballast_lookup_pick(const GPtrArray *names, guint most)
{
    GPtrArray *picked = g_ptr_array_new_with_free_func(g_free);
    guint count = MIN(names->len, most);
    for (guint64 i = 0; i < count; i++)
        g_ptr_array_add(picked, g_strdup(names->pdata[i * names->len / count]));
    return picked;
}

gdouble ballast_lookup_distinct(BallastAdvice *self, const BallastPlace *place, const gchar *column)
{
    if (!place->table || !has_time(self))
        return 0;
    g_autoptr(GPtrArray) stats = ballast_metastore_get_column_stats(
        self->metastore, place->db, place->table, column, place->partitions, NULL);
    gint64 most = 0;
    for (guint i = 0; stats && i < stats->len; i++)
        most = MAX(most, ((const BallastColumnStats *)stats->pdata[i])->distinct);
    return (gdouble)most;
}

gboolean ballast_counts_are_stale(const BallastCounts *counts)
{
    return !counts->accurate || counts->rows < 0 || (counts->rows == 0 && counts->bytes > 0);
}
