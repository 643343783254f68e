/* The rules on layout, at sizes that no test can load. */
#include <string.h>

#include "../metastore/fake.h"
#include "advise/advise.h"
#include "protocol/remarks.h"

#define GB 1e9
#define TABLE_REPLY                                                                                \
    "{0:{1:{7:{1:[{1:'id' 2:'bigint'}] 3:'orc' 6:%di 8:['id'] 9:[{1:'id' 2:1i}]}"                  \
    " 8:[{1:'p' 2:'int'}] 12:'%s'}}}"

typedef struct {
    const gchar *type;
    gint buckets;
    guint partitions;
    const gchar *first; /* day; NULL numbers the partitions */
    gdouble bytes;      /* of each */
    const gchar *words; /* NULL for no advice */
} Case;

static const Case CASES[] = {
    {"EXTERNAL_TABLE", 4, 30, NULL, 10 * GB, "(`id`) SORTED BY (`id` ASC) INTO 40 BUCKETS"},
    {"EXTERNAL_TABLE", 4, 30, NULL, 10 * GB, "SET hive.exec.max.dynamic.partitions.pernode=1500"},
    {"EXTERNAL_TABLE", 4, 30, NULL, 2 * GB, NULL},
    {"EXTERNAL_TABLE", 4, 30, NULL, 1e4 * GB, "INTO 4096 BUCKETS"},
    {"EXTERNAL_TABLE", 4096, 30, NULL, 1e4 * GB, NULL},
    {"EXTERNAL_TABLE", 64, 30, NULL, GB, "INTO 4 BUCKETS"},
    {"EXTERNAL_TABLE", 64, 30, NULL, 1.1 * GB, NULL},
    {"EXTERNAL_TABLE", 16, 30, NULL, 0.01 * GB, NULL},
    {"MATERIALIZED_VIEW", 4, 30, NULL, 10 * GB, NULL},
    {"EXTERNAL_TABLE", 0, 2001, NULL, 1e6,
     "CLUSTERED BY (`p`) SORTED BY (`id` ASC) INTO 8 BUCKETS"},
    {"EXTERNAL_TABLE", 0, 2000, NULL, 1e6, NULL},
    {"EXTERNAL_TABLE", 0, 2001, NULL, 2e7, NULL},
    {"EXTERNAL_TABLE", 0, 2001, "2001-01-01", 1e6, "substr(cast(`p` AS string), 1, 6)"},
};

static gchar *name_partition(const Case *test, guint i)
{
    if (!test->first)
        return g_strdup_printf("%u", i);
    GDate day;
    g_date_clear(&day, 1);
    g_date_set_parse(&day, test->first);
    g_date_add_days(&day, i);
    return g_strdup_printf("%d%02d%02d", g_date_get_year(&day), g_date_get_month(&day),
                           g_date_get_day(&day));
}

START_TEST(even_partitions_are_judged_by_their_size)
{
    const Case *test = &CASES[_i];
    g_autoptr(Fake) fake = fake_new(TABLE_REPLY, test->buckets, test->type);
    g_autoptr(BallastTable) table = ballast_metastore_get_table(fake->client, "d", "t", NULL);
    BallastPartition partition = {.counts = {.rows = 1, .accurate = TRUE}};
    g_autoptr(GPtrArray) partitions = g_ptr_array_new();
    g_autoptr(BallastProfile) profile = ballast_profile_new("metastore", 1);
    for (guint i = 0; i < test->partitions; i++) {
        GStrv values = g_new0(gchar *, 2);
        values[0] = name_partition(test, i);
        ballast_profile_add(profile, values, test->bytes, 1);
        g_ptr_array_add(partitions, &partition);
    }
    profile->bytes = profile->rows;
    profile->count.likely = test->partitions;

    g_auto(BallastSettings) settings;
    ballast_settings_init(&settings);
    BallastStored stored = {"d", "t", table, partitions, profile, 0.256 * GB, "DEFAULT"};
    g_autoptr(GPtrArray) remarks = ballast_advise_table(&stored, &settings, fake->client);
    g_autoptr(json_object) advice = ballast_remarks_write(remarks);
    const gchar *text = json_object_get_string(advice);
    ck_assert_msg(ballast_json_length(advice) == (test->words != NULL), "%s", text);
    ck_assert_msg(!test->words || strstr(text, test->words), "%s", text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, even_partitions_are_judged_by_their_size, 0, G_N_ELEMENTS(CASES));
}
