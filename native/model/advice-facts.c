/* Builds and frees BallastAdviceFacts, and reads the Hive settings that advice rules use. */
#include "advice-facts.h"

#define MOST_BYTES 1e18

void ballast_session_set(BallastSession *self, const gchar *name, const gchar *value)
{
    const struct {
        gboolean *flag;
        const gchar *name;
        const gchar *value;
    } flags[] = {
        {&self->on_tez, "hive.execution.engine", "tez"},
        {&self->on_mapreduce, "hive.execution.engine", "mr"},
        {&self->combines_splits, "hive.input.format",
         "org.apache.hadoop.hive.ql.io.CombineHiveInputFormat"},
        {&self->forbids_dynamic, BALLAST_DYNAMIC, "false"},
        {&self->strict, BALLAST_DYNAMIC_MODE, "strict"},
        {&self->serial, BALLAST_PARALLEL, "false"},
        {&self->gathers, BALLAST_COLUMN_STATISTICS, "true"},
        {&self->no_map_joins, BALLAST_MAP_JOINS, "false"},
        {&self->no_bucket_joins, BALLAST_BUCKET_MAP_JOINS, "false"},
        {&self->distrusts_external, "hive.disable.unsafe.external.table.operations", "true"},
    };
    g_autofree gchar *word = g_strstrip(g_strdup(value));
    for (gsize i = 0; i < G_N_ELEMENTS(flags); i++) {
        if (g_str_equal(name, flags[i].name))
            *flags[i].flag = g_ascii_strcasecmp(word, flags[i].value) == 0;
    }
    if (g_str_equal(name, BALLAST_MAP_JOIN_BYTES)) {
        gchar *rest = NULL;
        gdouble bytes = g_ascii_strtod(word, &rest);
        self->map_join_bytes = !*rest && bytes > 0 ? MIN(bytes, MOST_BYTES) : 0;
    }
}

static void free_scan(gpointer data)
{
    BallastScan *scan = data;
    g_ptr_array_unref(scan->bucket_columns);
    g_array_unref(scan->equalities);
    g_free(scan);
}

static void free_join(gpointer data)
{
    BallastJoin *join = data;
    g_ptr_array_unref(join->sides[0].keys);
    g_ptr_array_unref(join->sides[1].keys);
    g_free(join);
}

static void free_random(gpointer data)
{
    BallastRandomClause *clause = data;
    g_array_unref(clause->calls);
    g_ptr_array_unref(clause->columns);
    g_free(clause);
}

BallastAdviceFacts *ballast_advice_facts_new(void)
{
    BallastAdviceFacts *self = g_new0(BallastAdviceFacts, 1);
    self->scans = g_ptr_array_new_with_free_func(free_scan);
    self->joins = g_ptr_array_new_with_free_func(free_join);
    self->random_distributions = g_ptr_array_new_with_free_func(free_random);
    self->target.columns = g_ptr_array_new();
    self->select.list.items = g_array_new(FALSE, FALSE, sizeof(BallastListItem));
    self->constant_keys = g_ptr_array_new();
    self->create.list.items = g_array_new(FALSE, FALSE, sizeof(BallastListItem));
    self->create.keys = g_ptr_array_new();
    self->create.used = g_ptr_array_new();
    return self;
}

void ballast_advice_facts_free(BallastAdviceFacts *self)
{
    g_free(self->text);
    g_ptr_array_unref(self->scans);
    g_ptr_array_unref(self->joins);
    g_ptr_array_unref(self->random_distributions);
    g_ptr_array_unref(self->target.columns);
    g_array_unref(self->select.list.items);
    g_ptr_array_unref(self->constant_keys);
    g_array_unref(self->create.list.items);
    g_ptr_array_unref(self->create.keys);
    g_ptr_array_unref(self->create.used);
    g_free(self);
}

BallastScan *ballast_advice_facts_add_scan(BallastAdviceFacts *self)
{
    BallastScan *scan = g_new0(BallastScan, 1);
    scan->label = scan->db = scan->name = scan->key = scan->key_type = scan->reference.alias = "";
    scan->bucket_columns = g_ptr_array_new();
    scan->equalities = g_array_new(FALSE, FALSE, sizeof(BallastEquality));
    g_ptr_array_add(self->scans, scan);
    return scan;
}

BallastJoin *ballast_advice_facts_add_join(BallastAdviceFacts *self)
{
    BallastJoin *join = g_new0(BallastJoin, 1);
    join->sides[0].keys = g_ptr_array_new();
    join->sides[1].keys = g_ptr_array_new();
    g_ptr_array_add(self->joins, join);
    return join;
}

BallastRandomClause *ballast_advice_facts_add_random(BallastAdviceFacts *self)
{
    BallastRandomClause *clause = g_new0(BallastRandomClause, 1);
    clause->calls = g_array_new(FALSE, FALSE, sizeof(BallastTextSpan));
    clause->columns = g_ptr_array_new();
    g_ptr_array_add(self->random_distributions, clause);
    return clause;
}

gint ballast_names_find(const GPtrArray *names, const gchar *name)
{
    guint place = 0;
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, &place)
               ? (gint)place
               : -1;
}
