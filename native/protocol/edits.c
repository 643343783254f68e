#include "edits.h"

#define TALLIES "tallies"

static gchar *name_folder(const gchar *purpose, guint insert)
{
    return g_strdup_printf("%s-%u", purpose, insert);
}

gchar *ballast_edits_name_tallies(guint insert)
{
    return name_folder(TALLIES, insert);
}

/* Gives `owner` a folder of the insert's own, in which its tasks can leave files. */
static void add_folder(json_object *owner, const BallastEdit *edit, const gchar *purpose)
{
    g_autofree gchar *name = name_folder(purpose, edit->insert);
    ballast_json_set_text(owner, "folder", name);
}

/* The folder that a worker makes if it cannot load the kernel. */
static void add_faults(json_object *owner)
{
    ballast_json_set_text(ballast_json_add_object(owner, "faults"), "folder", "no-kernel");
}

static void write_set(json_object *json, const BallastEdit *edit)
{
    g_autofree gchar *number = g_strdup_printf("%.0f", edit->set.number);
    ballast_json_set_text(json, "name", edit->set.name);
    ballast_json_set_text(json, "value", edit->set.text ? edit->set.text : number);
}

static void write_drop_clause(json_object *json, const BallastEdit *edit)
{
    ballast_json_set_count(json, "branch", edit->clause.branch);
    ballast_json_set_count(json, "clause", edit->clause.clause);
}

static void write_sort_by_keys(json_object *json, const BallastEdit *edit)
{
    write_drop_clause(json, edit);
    ballast_json_set_count(json, "keys", edit->clause.keys);
    json_object_object_add(json, "terms", ballast_json_new_places(edit->clause.terms));
    ballast_json_set_text(json, "nulls", edit->clause.nulls);
}

static void write_rewrite(json_object *json, const BallastEdit *edit)
{
    ballast_json_set_text(json, "text", edit->text);
}

static void write_most(json_object *json, const BallastEdit *edit)
{
    ballast_json_set_count(json, "most", edit->most);
}

static void write_sinks(json_object *json, const BallastEdit *edit)
{
    json_object_object_add(json, "sinks", ballast_json_new_places(edit->sinks));
}

static void write_statistics(json_object *json, const BallastEdit *edit)
{
    write_sinks(json, edit);
    add_faults(json);
}

static void write_restart(json_object *json, const BallastEdit *edit)
{
    add_folder(json, edit, "restarts");
}

static void write_tally(json_object *json, const BallastEdit *edit)
{
    add_folder(json, edit, TALLIES);
}

static void write_direction(json_object *json, const BallastDirection *direction)
{
    json_object_object_add(json, "values",
                           ballast_json_new_strv((const gchar *const *)direction->values));
    json_object *reducers = ballast_json_add_list(json, "reducers");
    for (guint i = 0; i < direction->count; i++)
        json_object_array_add(reducers, ballast_json_new_count(direction->pieces[i].reducer));
    if (!direction->spread)
        return;
    json_object *shares = ballast_json_add_list(json, "shares");
    for (guint i = 0; i < direction->count; i++)
        json_object_array_add(shares, ballast_json_new_count(direction->pieces[i].share));
    ballast_json_set_count(json, "rows", direction->rows);
    ballast_json_set_count(json, "enough_feeders", direction->enough_feeders);
}

static void write_route(json_object *json, const BallastEdit *edit)
{
    const BallastRouteEdit *route = &edit->route;
    ballast_json_set_count(json, "reducers", route->reducers);
    if (!route->directions)
        return;
    ballast_json_set_count(json, "any_value", route->any_value);
    json_object *partitions = ballast_json_add_list(json, "partitions");
    for (guint i = 0; i < route->directions->len; i++)
        write_direction(ballast_json_append_object(partitions),
                        &g_array_index(route->directions, BallastDirection, i));
    if (!route->cuts)
        return;
    json_object *cutting = ballast_json_add_object(json, "cutting");
    ballast_json_set_ratio(cutting, "slack", route->slack);
    ballast_json_set_count(cutting, "most_rows", route->most_rows);
    add_folder(cutting, edit, "journals");
}

static void write_lanes(json_object *json, const BallastEdit *edit)
{
    const BallastLanesEdit *lanes = &edit->lanes;
    add_folder(json, edit, "lanes");
    write_tally(ballast_json_add_object(json, "tallies"), edit);
    write_restart(ballast_json_add_object(json, "restarts"), edit);
    json_object *expected = ballast_json_add_list(json, "expected");
    for (guint i = 0; i < lanes->expected; i++)
        json_object_array_add(
            expected, ballast_json_new_strv(
                          (const gchar *const *)ballast_profile_part(lanes->profile, i)->values));
    ballast_json_set_count(json, "any_value", lanes->profile ? lanes->profile->any_value : 0);
    ballast_json_set_ratio(json, "least_share", lanes->least_share);
    ballast_json_set_count(json, "least_bytes", lanes->least_bytes);
    ballast_json_set_count(json, "span_bytes", lanes->span_bytes);
    ballast_json_set_count(json, "most_writer", lanes->most_writer);
    ballast_json_set_count(json, "writer_bytes", lanes->writer_bytes);
    json_object *limits = ballast_json_add_list(json, "limits");
    for (gsize i = 0; i < G_N_ELEMENTS(lanes->limits); i++) {
        json_object *limit = ballast_json_append_object(limits);
        ballast_json_set_count(limit, "heap", lanes->limits[i].heap);
        ballast_json_set_count(limit, "most_open", lanes->limits[i].most_open);
        ballast_json_set_count(limit, "buffered_bytes", lanes->limits[i].buffered_bytes);
    }
    ballast_json_set_flag(json, "removes_earlier", lanes->removes_earlier);
    ballast_json_set_flag(json, "batches", lanes->batches);
}

static void write_blocks(json_object *json, const BallastEdit *edit)
{
    ballast_json_set_count(json, "span_bytes", edit->blocks.span_bytes);
    ballast_json_set_ratio(json, "heap_share", edit->blocks.heap_share);
    ballast_json_set_count(json, "block_bytes", edit->blocks.block_bytes);
    add_faults(json);
}

static void write_load(json_object *json, const BallastEdit *edit)
{
    const BallastLoadEdit *load = &edit->load;
    json_object *calls = ballast_json_add_list(json, "calls");
    ballast_json_append_text(calls, "get");
    if (load->alters)
        ballast_json_append_text(calls, "alter");
    if (load->adds)
        ballast_json_append_text(calls, "add");
    if (load->announces)
        ballast_json_append_text(calls, "announce");
    if (load->counts)
        ballast_json_append_text(calls, "count");
    ballast_json_set_count(json, "patience_millis", load->patience_millis);
    ballast_json_set_flag(json, "hands_over", load->hands_over);
    if (load->loaders > 0)
        ballast_json_set_count(json, "loaders", load->loaders);
    if (load->movers > 0)
        ballast_json_set_count(json, "movers", load->movers);
}

static const struct {
    const gchar *name;
    gboolean of_insert;
    void (*write)(json_object *json, const BallastEdit *edit); /* or NULL */
} KINDS[] = {
    [BALLAST_EDIT_SET] = {"set", FALSE, write_set},
    [BALLAST_EDIT_DROP_CLAUSE] = {"drop-clause", FALSE, write_drop_clause},
    [BALLAST_EDIT_SORT_BY_KEYS] = {"sort-by-keys", FALSE, write_sort_by_keys},
    [BALLAST_EDIT_REWRITE] = {"rewrite", FALSE, write_rewrite},
    [BALLAST_EDIT_JOIN_BRANCHES] = {"join-branches", FALSE, write_most},
    [BALLAST_EDIT_STATISTICS] = {"statistics", FALSE, write_statistics},
    [BALLAST_EDIT_BATCH] = {"batch", FALSE, write_sinks},
    [BALLAST_EDIT_LIMIT_PARTITIONS] = {"limit-partitions", TRUE, write_most},
    [BALLAST_EDIT_RENUMBER] = {"renumber", TRUE, NULL},
    [BALLAST_EDIT_SURVIVE_RESTART] = {"survive-restart", TRUE, write_restart},
    [BALLAST_EDIT_KEEP_ROW_COUNTS] = {"keep-row-counts", TRUE, NULL},
    [BALLAST_EDIT_TALLY] = {"tally", TRUE, write_tally},
    [BALLAST_EDIT_ROUTE] = {"route", TRUE, write_route},
    [BALLAST_EDIT_LANES] = {"lanes", TRUE, write_lanes},
    [BALLAST_EDIT_BLOCKS] = {"blocks", TRUE, write_blocks},
    [BALLAST_EDIT_LOAD] = {"load", TRUE, write_load},
};

json_object *ballast_edits_write(const GPtrArray *edits)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; i < edits->len; i++) {
        const BallastEdit *edit = edits->pdata[i];
        json_object *json = ballast_json_append_object(list);
        ballast_json_set_text(json, "edit", KINDS[edit->kind].name);
        if (KINDS[edit->kind].of_insert)
            ballast_json_set_count(json, "insert", edit->insert);
        if (KINDS[edit->kind].write)
            KINDS[edit->kind].write(json, edit);
    }
    return list;
}
