/* What an insert wrote to each partition, from the statistics that it left. */
#include "history/keys.h"

#include <string.h>

#include "protocol/run.h"
#include "suite.h"

/* The load that the history gets of an insert that wrote so many rows, or NULL. */
static json_object *measure(json_object *partitions, gdouble rows)
{
    g_autoptr(json_object) request =
        json_tokener_parse("{'measured':{},'records':[{}],'written':[]}");
    json_object_array_add(ballast_json_get(request, "written"), json_object_get(partitions));
    g_auto(BallastEnding) ending = ballast_run_read_ending(request);
    BallastEndedInsert *insert = ballast_ending_insert(&ending, 0);
    insert->load = ballast_load_measure(insert->written, 1, rows);
    return insert->load.keys ? ballast_keys_write(&insert->load) : NULL;
}

static const struct {
    const gchar *partitions;
    gdouble rows;
    const gchar *keys;
} CASES[] = {
    {"[{'values':['d','a'],'rows':1010,'rows_before':1000,'bytes':2020},"
     " {'values':['d','b'],'rows':90,'bytes':50}]",
     100, "[[90,50,'b'],[10,20,'a']]"},
    {"[{'values':['a'],'rows':100,'rows_before':70,'replaced':true}]", 0, "[[100,0,'a']]"},
    /* As Hive 3 tells of a new partition, and of one that was added to. */
    {"[{'values':['a'],'rows':100,'rows_before':100}]", 100, "[[100,0,'a']]"},
    {"[{'values':['a'],'rows':900,'rows_before':900}]", 100, "null"},
    {"[{'values':['a'],'bytes':900}]", 100, "null"},
};

START_TEST(only_what_was_added_counts)
{
    g_autoptr(json_object) partitions = json_tokener_parse(CASES[_i].partitions);
    g_autoptr(json_object) load = measure(partitions, CASES[_i].rows);
    g_autoptr(json_object) keys = json_tokener_parse(CASES[_i].keys);
    ck_assert_msg(json_object_equal(ballast_json_get(load, "keys"), keys), "%s",
                  json_object_to_json_string(load));
}
END_TEST

START_TEST(long_values_keep_the_largest_keys_within_a_bound)
{
    g_autoptr(json_object) partitions = json_object_new_array();
    g_autofree gchar *value = g_strnfill(250, 'v');
    for (guint i = 1; i <= 2000; i++) {
        json_object *partition = ballast_json_append_object(partitions);
        ballast_json_append_text(ballast_json_add_list(partition, "values"), value);
        ballast_json_set_count(partition, "rows", i);
    }
    g_autoptr(json_object) load = measure(partitions, 0);
    ck_assert_double_eq(ballast_json_number(load, "partitions"), 2000);
    ck_assert_int_eq(
        json_object_get_int(ballast_json_at(ballast_json_at(ballast_json_get(load, "keys"), 0), 0)),
        2000);
    ck_assert_uint_lt(strlen(json_object_to_json_string(load)), 66 << 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_what_was_added_counts, 0, G_N_ELEMENTS(CASES));
    tcase_add_test(tests, long_values_keep_the_largest_keys_within_a_bound);
}
