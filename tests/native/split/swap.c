/* When a plan is applied, and what its branches then report. */
#include "split/swap.h"

#include "decide/scene.h"
#include "suite.h"

/* Of a trial with 4 reducers and 8 buckets. Returns NULL, or why not; the order is in the reply. */
static const gchar *order(Scene *scene, gdouble partitions, gboolean gains)
{
    scene_set(scene, "/compiling", "true");
    scene_set(scene, "/insert/buckets", "8");
    g_autoptr(BallastRequest) request = ballast_request_new(scene->request, NULL);
    BallastDecision decision = {.request = request, .estimate.count.likely = partitions};
    g_autoptr(json_object) plan = json_object_new_object();
    json_object_put(scene->reply);
    scene->reply = json_tokener_parse("{'changes':{}}");
    const gchar *refusal =
        ballast_swap_order(&decision, &(BallastGain){.worthwhile = gains}, plan, scene->reply);
    ck_assert(!refusal != !scene_get(scene, "/changes/split"));
    return refusal;
}

START_TEST(only_a_gain_within_the_limits_is_applied)
{
    g_autoptr(Scene) scene = scene_new(10, 0.1);
    scene_set(scene, "/settings", "{'ballast.split':'apply'}");
    ck_assert_ptr_null(order(scene, 1000, TRUE));
    ck_assert_ptr_nonnull(order(scene, 1001, TRUE));
    ck_assert_ptr_nonnull(order(scene, 10, FALSE));
    scene_set(scene, "/settings/ballast.mode", "'advise'");
    ck_assert_ptr_nonnull(order(scene, 10, TRUE));
    scene_set(scene, "/settings", "{}");
    ck_assert_ptr_nonnull(order(scene, 10, TRUE));
}
END_TEST

START_TEST(one_reducer_may_take_all_that_stock_hive_would)
{
    g_autoptr(Scene) scene = scene_new(10, 0.1);
    scene_set(scene, "/settings", "{'ballast.split':'apply'}");
    order(scene, 10, TRUE);
    ck_assert_int_eq(scene_number(scene, "/changes/split/per_node"), 400);
    scene_set(scene, "/insert/plan/shape", "'bucket-locked'");
    order(scene, 10, TRUE);
    ck_assert_int_eq(scene_number(scene, "/changes/split/per_node"), 800);
}
END_TEST

START_TEST(the_first_branch_speaks_for_the_statement)
{
    g_autoptr(Scene) scene = scene_new(10, 0.1);
    scene_set(scene, "/settings", "{'ballast.min.bytes':'1TB'}");
    scene_set(scene, "/split", "{'branch':1,'applied':{'files':200000,'plan':{'ranges':[{},{}]}}}");
    ck_assert_str_eq(scene_decide(scene), "split");
    ck_assert(scene_says(scene, "/record/split/applied", "true"));
    ck_assert(scene_says(scene, "/lines/0", "2 ranges"));
    ck_assert_int_eq(scene_number(scene, "/changes/limits/hive.exec.max.created.files"), 200000);

    scene_set(scene, "/split/branch", "2");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/outcome", "applied"));
    ck_assert(!scene_get(scene, "/record/split") && !scene_get(scene, "/lines/0"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_a_gain_within_the_limits_is_applied);
    tcase_add_test(tests, one_reducer_may_take_all_that_stock_hive_would);
    tcase_add_test(tests, the_first_branch_speaks_for_the_statement);
}
