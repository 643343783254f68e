#include "migrate.h"

#include "weighing.h"

#define MERGE_UNDER 16e6 /* Hive's default */
#define UNSAID "the saved request does not say whether the statement allows it"

/* "tightened" was the name of "set_by_session" at first. */
static void migrate_hive(json_object *hive)
{
    json_object *limits = ballast_json_get(hive, "limits");
    g_autofree const gchar **names = ballast_json_keys(limits);
    for (const gchar **name = names; *name; name++) {
        if (ballast_json_flag(ballast_json_get(limits, *name), "tightened"))
            ballast_json_set_flag(ballast_json_get(limits, *name), "set_by_session", TRUE);
    }
    ballast_json_set_count(hive, "merge_under", MERGE_UNDER);
}

static void move_into_plan(json_object *plan, json_object *insert)
{
    static const gchar *const fields[] = {"feeders", "no_route", "no_spread", "no_cut"};
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        ballast_json_share(plan, fields[i], ballast_json_get(insert, fields[i]));
}

static void note_move(json_object *insert, const gchar *move)
{
    ballast_json_append_text(ballast_json_add_list(insert, "made"), move);
}

/* The sorted shuffle had been taken away. Its reducers are counted as Hive counts them. */
static void restore_shuffle(json_object *insert, json_object *hive)
{
    json_object *plan = ballast_json_add_object(insert, "plan");
    ballast_json_set_text(plan, "shape", ballast_shape_name(BALLAST_SHAPE_SORTED));
    ballast_json_set_count(plan, "reducers",
                           ballast_json_number(insert, "input_bytes") /
                                   MAX(ballast_json_number(hive, "bytes_per_reducer"), 1) +
                               0.5);
}

void ballast_migrate_request(json_object *request)
{
    json_object *hive = ballast_memo_part(request, "hive");
    json_object *insert = ballast_memo_part(request, "insert");
    json_object *split = ballast_json_get(request, "split");
    migrate_hive(hive);
    move_into_plan(ballast_memo_part(insert, "plan"), insert);
    json_object *refusals = ballast_json_add_object(insert, "refusals");
    ballast_json_share(refusals, "sort", ballast_json_get(insert, "no_reshape"));
    ballast_json_share(refusals, "split", ballast_json_get(split, "not_applied"));
    ballast_json_set_text(refusals, "lanes", UNSAID);
    ballast_json_set_text(refusals, "blocks", UNSAID);
    ballast_json_set_text(refusals, "statistics", UNSAID);
    ballast_json_set_text(refusals, "batch", UNSAID);
    ballast_json_set_text(refusals, "load", UNSAID);
    if (ballast_json_get(insert, "replaced_plan")) {
        note_move(insert, "sort");
        ballast_json_share(insert, "shaped_plan", ballast_json_get(insert, "plan"));
        ballast_json_share(insert, "plan", ballast_memo_part(insert, "replaced_plan"));
    } else if (ballast_json_get(insert, "unsorted")) {
        restore_shuffle(insert, hive);
    } else if (ballast_json_get(split, "applied")) {
        note_move(insert, "split");
        ballast_json_share(insert, "branch", ballast_json_get(split, "branch"));
        ballast_json_share(ballast_json_add_object(insert, "kept"), "split",
                           ballast_json_get(split, "applied"));
    } else { /* in advise mode, the analyzer hook settled nothing */
        ballast_json_set_flag(request, "untried", TRUE);
    }
}
