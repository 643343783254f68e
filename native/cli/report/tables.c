#include "cli/report/tables.h"

#include <string.h>

#define BUDGET_BYTES ((gsize)24 << 20)
#define MAX_RULES 32 /* for one table; twice as many as there are rules */

/*
 * The memory that is charged for an entry. It covers the entry's cost in the views too, of which
 * json-c's tree is the largest.
 */
#define TABLE_WEIGHT 2048
#define RULE_WEIGHT 1024

#define DESCENDING(a, b) (((a) < (b)) - ((a) > (b)))

static void rule_clear(gpointer data)
{
    BallastTableRule *rule = data;
    g_free(rule->rule);
    g_clear_pointer(&rule->latest, ballast_logged_advice_free);
}

static void table_free(gpointer data)
{
    BallastTableLog *table = data;
    g_free(table->name);
    g_clear_pointer(&table->worst, ballast_logged_decision_free);
    g_clear_pointer(&table->latest, ballast_logged_result_free);
    g_array_unref(table->rules);
    g_free(table);
}

void ballast_tables_init(BallastTables *self)
{
    *self = (BallastTables){.list = g_ptr_array_new_with_free_func(table_free),
                            .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
}

void ballast_tables_clear(BallastTables *self)
{
    g_hash_table_unref(self->by_name);
    g_ptr_array_unref(self->list);
}

static gint worst_first(gconstpointer left, gconstpointer right)
{
    const BallastTableLog *a = *(BallastTableLog *const *)left;
    const BallastTableLog *b = *(BallastTableLog *const *)right;
    gint order = DESCENDING(a->excess_rows, b->excess_rows);
    if (!order)
        order = DESCENDING(a->outcomes[BALLAST_ERRED], b->outcomes[BALLAST_ERRED]);
    if (!order)
        order = DESCENDING(a->rules->len, b->rules->len);
    if (!order)
        order = DESCENDING(a->decisions, b->decisions);
    return order ? order : strcmp(a->name, b->name);
}

static gint commonest_first(gconstpointer left, gconstpointer right)
{
    const BallastTableRule *a = left, *b = right;
    return a->count != b->count ? DESCENDING(a->count, b->count) : strcmp(a->rule, b->rule);
}

void ballast_tables_sort(BallastTables *self)
{
    g_ptr_array_sort(self->list, worst_first);
    for (guint i = 0; i < self->list->len; i++)
        g_array_sort(((BallastTableLog *)self->list->pdata[i])->rules, commonest_first);
}

/*
 * Folds a quarter of the budget at a time, so that sorting costs little for each record. Call it
 * between records, or a decision would be parted from its advice.
 */
static void fold_if_full(BallastTables *self)
{
    if (self->weight <= BUDGET_BYTES)
        return;
    g_ptr_array_sort(self->list, worst_first);
    while (self->weight > BUDGET_BYTES / 4 * 3) {
        guint last = self->list->len - 1;
        const BallastTableLog *table = self->list->pdata[last];
        self->folded_tables++;
        self->folded_decisions += table->decisions;
        for (guint i = 0; i < table->rules->len; i++)
            self->folded_advice += g_array_index(table->rules, BallastTableRule, i).count;
        self->weight -= table->weight;
        g_hash_table_remove(self->by_name, table->name);
        g_ptr_array_remove_index(self->list, last);
    }
}

static void reweigh(BallastTables *self, BallastTableLog *table)
{
    self->weight -= table->weight;
    table->weight = TABLE_WEIGHT + strlen(table->name) + (table->worst ? table->worst->weight : 0) +
                    (table->latest ? table->latest->weight : 0);
    for (guint i = 0; i < table->rules->len; i++) {
        const BallastTableRule *rule = &g_array_index(table->rules, BallastTableRule, i);
        table->weight += RULE_WEIGHT + strlen(rule->rule) + rule->latest->weight;
    }
    self->weight += table->weight;
}

static BallastTableLog *find_table(BallastTables *self, json_object *object)
{
    g_autofree gchar *name = ballast_record_name(object, "table");
    BallastTableLog *table = g_hash_table_lookup(self->by_name, name);
    if (table)
        return table;
    table = g_new0(BallastTableLog, 1);
    table->name = g_steal_pointer(&name);
    table->rules = g_array_new(FALSE, FALSE, sizeof(BallastTableRule));
    g_array_set_clear_func(table->rules, rule_clear);
    g_ptr_array_add(self->list, table);
    g_hash_table_insert(self->by_name, table->name, table);
    return table;
}

/* NULL if the table has too many. */
static BallastTableRule *find_rule(BallastTableLog *table, json_object *advice)
{
    g_autofree gchar *name = ballast_record_name(advice, "rule");
    for (guint i = 0; i < table->rules->len; i++)
        if (g_str_equal(g_array_index(table->rules, BallastTableRule, i).rule, name))
            return &g_array_index(table->rules, BallastTableRule, i);
    if (table->rules->len == MAX_RULES)
        return NULL;
    BallastTableRule rule = {.rule = g_steal_pointer(&name)};
    g_array_append_val(table->rules, rule);
    return &g_array_index(table->rules, BallastTableRule, table->rules->len - 1);
}

/* Rotated files come in any order. Times in UTC and ISO 8601 sort as text. */
static gboolean is_as_late(json_object *record, const gchar *time)
{
    return strcmp(ballast_json_text(record, "time", ""), time) >= 0;
}

static void add_advice(BallastTables *self, json_object *record, json_object *advice)
{
    if (!ballast_json_text(advice, "rule", NULL))
        return;
    BallastTableLog *table =
        find_table(self, ballast_json_text(advice, "table", NULL) ? advice : record);
    BallastTableRule *rule = find_rule(table, advice);
    if (!rule) {
        self->folded_advice++;
        return;
    }
    rule->count++;
    if (!rule->latest || is_as_late(record, rule->latest->time)) {
        g_clear_pointer(&rule->latest, ballast_logged_advice_free);
        rule->latest = ballast_logged_advice_new(record, advice);
    }
    reweigh(self, table);
}

void ballast_tables_add_decision(BallastTables *self, json_object *record,
                                 BallastLoggedOutcome outcome)
{
    BallastTableLog *table = find_table(self, record);
    gdouble excess = ballast_record_excess_rows(record);
    table->decisions++;
    table->outcomes[outcome]++;
    table->excess_rows += excess;
    if (!table->worst || excess > table->worst->excess_rows ||
        (excess == table->worst->excess_rows && is_as_late(record, table->worst->author.time))) {
        g_clear_pointer(&table->worst, ballast_logged_decision_free);
        table->worst = ballast_logged_decision_new(record, outcome);
        ballast_logged_decision_check(table->worst, table->latest);
    }
    reweigh(self, table);
    ballast_tables_add_advice(self, record);
}

void ballast_tables_add_advice(BallastTables *self, json_object *record)
{
    json_object *advice = ballast_json_get(record, "advice");
    for (guint i = 0; i < ballast_json_length(advice); i++)
        add_advice(self, record, ballast_json_at(advice, i));
    fold_if_full(self);
}

void ballast_tables_add_result(BallastTables *self, json_object *record)
{
    BallastTableLog *table = find_table(self, record);
    BallastLoggedResult *result = ballast_logged_result_new(record);
    ballast_logged_decision_check(table->worst, result);
    if (!table->latest || is_as_late(record, table->latest->time)) {
        g_clear_pointer(&table->latest, ballast_logged_result_free);
        table->latest = g_steal_pointer(&result);
    }
    g_clear_pointer(&result, ballast_logged_result_free);
    reweigh(self, table);
    fold_if_full(self);
}
