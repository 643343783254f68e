#include "advice-facts.h"

/* A span is stored as [start, end]. */
static BallastTextSpan read_span(json_object *pair)
{
    gint64 start = json_object_get_int64(ballast_json_at(pair, 0));
    gint64 end = json_object_get_int64(ballast_json_at(pair, 1));
    return start >= 0 && end > start ? (BallastTextSpan){(gsize)start, (gsize)end}
                                     : (BallastTextSpan){0};
}

static BallastTextSpan get_span(json_object *json, const gchar *key)
{
    return read_span(ballast_json_get(json, key));
}

static void read_names(GPtrArray *names, json_object *json, const gchar *key)
{
    json_object *list = ballast_json_get(json, key);
    for (guint i = 0; i < ballast_json_length(list); i++)
        g_ptr_array_add(names, (gpointer)ballast_json_text_at(list, i));
}

static void read_list(BallastTextList *self, json_object *json)
{
    self->span = get_span(json, "list");
    BALLAST_EACH (entry, ballast_json_get(json, "items")) {
        BallastListItem item = {ballast_json_text(entry, "name", ""), get_span(entry, "span"),
                                ballast_json_flag(entry, "starred")};
        g_array_append_val(self->items, item);
    }
}

static void read_scan(BallastScan *self, json_object *json)
{
    json_object *key = ballast_json_get(json, "key");
    json_object *reference = ballast_json_get(json, "reference");
    self->label = ballast_json_text(json, "table", "");
    self->db = ballast_json_text(json, "db", "");
    self->name = ballast_json_text(json, "name", "");
    self->direct = ballast_json_flag(json, "direct");
    self->repeated = ballast_json_flag(json, "repeated");
    self->temporary = ballast_json_flag(json, "temporary");
    self->external = ballast_json_flag(json, "external");
    self->columnar = ballast_json_flag(json, "columnar");
    self->bytes = ballast_json_number(json, "bytes");
    self->rows = ballast_json_number(json, "rows");
    self->partitions = ballast_json_number(json, "partitions");
    self->column_share = ballast_json_number(json, "column_share");
    self->stops_early = ballast_json_flag(json, "stops_early");
    self->partitioned = key != NULL;
    self->key = ballast_json_text(key, "name", "");
    self->key_type = ballast_json_text(key, "type", "");
    self->buckets = ballast_json_number(json, "buckets");
    read_names(self->bucket_columns, json, "bucket_columns");
    self->bucketing_version = ballast_json_number(json, "bucketing_version");
    self->filtered = ballast_json_flag(json, "filtered");
    self->filters_keys = ballast_json_flag(json, "filters_keys");
    BALLAST_EACH (entry, ballast_json_get(json, "equalities")) {
        BallastEquality equality = {ballast_json_text(entry, "column", ""),
                                    ballast_json_text(entry, "type", ""),
                                    ballast_json_number(entry, "values")};
        g_array_append_val(self->equalities, equality);
    }
    self->reference = (BallastReference){.alias = ballast_json_text(reference, "alias", ""),
                                         .span = get_span(reference, "span"),
                                         .name = get_span(reference, "name"),
                                         .has_where = ballast_json_get(reference, "where") != NULL,
                                         .where = get_span(reference, "where"),
                                         .condition = get_span(reference, "condition")};
}

/* Each side names its scan by its place in the list. A join is left out unless both scans exist. */
static void read_join(BallastAdviceFacts *facts, json_object *json)
{
    BallastJoin *self = ballast_advice_facts_add_join(facts);
    self->kind = ballast_json_is(json, "kind", "bucketed")    ? BALLAST_JOIN_BUCKETED
                 : ballast_json_is(json, "kind", "broadcast") ? BALLAST_JOIN_BROADCAST
                                                              : BALLAST_JOIN_SHUFFLE;
    self->keeps_smaller = ballast_json_flag(json, "keeps_smaller");
    for (guint i = 0; i < G_N_ELEMENTS(self->sides); i++) {
        json_object *side = ballast_json_at(ballast_json_get(json, "sides"), i);
        gdouble scan = ballast_json_number(side, "scan");
        if (!side || scan >= facts->scans->len) {
            g_ptr_array_remove_index(facts->joins, facts->joins->len - 1);
            return;
        }
        self->sides[i].scan = facts->scans->pdata[(guint)scan];
        read_names(self->sides[i].keys, side, "keys");
        self->sides[i].cast = ballast_json_flag(side, "cast");
        self->sides[i].bytes = ballast_json_number(side, "bytes");
        self->sides[i].rows = ballast_json_number(side, "rows");
    }
}

static void read_random(BallastRandomClause *self, json_object *json)
{
    self->span = get_span(json, "span");
    BALLAST_EACH (pair, ballast_json_get(json, "calls")) {
        BallastTextSpan call = read_span(pair);
        g_array_append_val(self->calls, call);
    }
    read_names(self->columns, json, "columns");
}

static void read_insert(BallastAdviceFacts *self, json_object *json)
{
    json_object *target = ballast_json_get(json, "target");
    self->target.present = target != NULL;
    self->target.copies = ballast_json_flag(target, "copies");
    self->target.columnar = ballast_json_flag(target, "columnar");
    read_names(self->target.columns, target, "columns");
    json_object *select = ballast_json_get(json, "select");
    read_list(&self->select.list, select);
    self->select.sorted = ballast_json_flag(select, "sorted");
    self->select.positional = ballast_json_flag(select, "positional");
    self->select.partition = get_span(select, "partition");
    self->select.table = get_span(select, "table");
    read_names(self->constant_keys, json, "constant_keys");
    self->appends = ballast_json_flag(json, "appends");
}

static void read_failure(BallastAdviceFacts *self, json_object *json)
{
    json_object *spec = ballast_json_get(json, "partition_spec");
    self->partition_spec = (BallastPartitionSpec){spec != NULL, ballast_json_flag(spec, "written"),
                                                  ballast_json_number(spec, "static")};
    json_object *create = ballast_json_get(json, "create");
    read_list(&self->create.list, create);
    read_names(self->create.keys, create, "keys");
    read_names(self->create.used, create, "used");
}

BallastAdviceFacts *ballast_advice_facts_read(json_object *json)
{
    BallastAdviceFacts *self = ballast_advice_facts_new();
    self->text = g_strdup(ballast_json_text(json, "text", NULL));
    json_object *settings = ballast_json_get(json, "settings");
    g_autofree const gchar **names = ballast_json_keys(settings);
    for (const gchar **name = names; *name; name++)
        ballast_session_set(&self->session, *name, ballast_json_text(settings, *name, ""));
    self->split_bytes = ballast_json_number(json, "split_bytes");
    BALLAST_EACH (scan, ballast_json_get(json, "scans"))
        read_scan(ballast_advice_facts_add_scan(self), scan);
    BALLAST_EACH (join, ballast_json_get(json, "joins"))
        read_join(self, join);
    self->independent_stages = ballast_json_number(json, "independent_stages");
    BALLAST_EACH (clause, ballast_json_get(json, "random_distributions"))
        read_random(ballast_advice_facts_add_random(self), clause);
    json_object *query = ballast_json_get(json, "query");
    self->query = (BallastQuery){.present = query != NULL,
                                 .limit = ballast_json_number(query, "limit"),
                                 .any_rows = ballast_json_flag(query, "any_rows"),
                                 .random_order = ballast_json_flag(query, "random_order"),
                                 .random_filter = ballast_json_flag(query, "random_filter"),
                                 .sampled = ballast_json_flag(query, "sampled")};
    read_insert(self, json);
    read_failure(self, json);
    return self;
}
