/* No request and no answer from the host, however wrong, may abort the server. */
#include <string.h>

#include "protocol/protocol.h"
#include "scene.h"
#include "suite.h"

static const gchar *const ODD[] = {"null",
                                   "true",
                                   "-1",
                                   "0",
                                   "1",
                                   "0.5",
                                   "1e300",
                                   "4294967297",
                                   "''",
                                   "[]",
                                   "{}",
                                   "[null]",
                                   "[[64,-1]]",
                                   "'map-only'",
                                   "'lookup'",
                                   "'distributed'",
                                   "NaN",
                                   "7",
                                   "'%s'",
                                   "[{}]",
                                   "'bucket-locked'"};
static const gchar *const OPTIONAL[] = {"/compiling",
                                        "/insert/shaped_plan",
                                        "/insert/made",
                                        "/insert/merges",
                                        "/insert/plan/no_route",
                                        "/insert/plan/no_spread",
                                        "/insert/sources/0/partitions"};

static json_object *new_odd(GRand *random)
{
    return json_tokener_parse(ODD[g_rand_int_range(random, 0, G_N_ELEMENTS(ODD))]);
}

static void mutate(json_object *json, GRand *random)
{
    for (guint i = 0; i < ballast_json_length(json); i++) {
        if (g_rand_int_range(random, 0, 60) == 0)
            json_object_array_put_idx(json, i, new_odd(random));
        else
            mutate(ballast_json_at(json, i), random);
    }
    if (!json_object_is_type(json, json_type_object))
        return;
    struct json_object_iter item;
    json_object_object_foreachC(json, item)
    {
        if (g_rand_int_range(random, 0, 20) == 0)
            json_object_object_add(json, item.key, new_odd(random));
        else
            mutate(item.val, random);
    }
}

START_TEST(a_mutated_request_gets_a_reply)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint routed = 0;
    for (guint round = 0; round < 3000; round++) {
        g_autoptr(Scene) scene = scene_new(g_rand_int_range(random, 0, 9), 0.9);
        for (gsize i = 0; i < G_N_ELEMENTS(OPTIONAL); i++) {
            if (g_rand_int_range(random, 0, 8) == 0)
                scene_set(scene, OPTIONAL[i],
                          i == 1   ? "{'shape':'fused','reducers':3}"
                          : i == 2 ? "['sort']"
                                   : "'x'");
        }
        mutate(scene->request, random);
        mutate(scene->sample, random);
        scene_decide(scene);
        ck_assert(json_object_is_type(scene->reply, json_type_object));
        gint reducers = scene_number(scene, "/edits/route/reducers");
        ck_assert(!scene_get(scene, "/edits/route") || (reducers >= 1 && reducers <= 4096));
        routed += reducers > 0;
    }
    ck_assert_uint_gt(routed, 300);
}
END_TEST

static void assert_refused(gchar *text, const gchar *why)
{
    g_autoptr(GBytes) request = g_bytes_new_take(text, strlen(text));
    g_autoptr(GBytes) bytes = ballast_answer_bytes(request, NULL);
    g_autoptr(json_object) reply = ballast_json_parse(bytes, "the reply", NULL);
    ck_assert_ptr_nonnull(strstr(ballast_json_text(reply, "error", ""), why));
    ck_assert_ptr_null(ballast_json_get(reply, "edits"));
}

START_TEST(what_is_no_request_is_refused_by_name)
{
    assert_refused(g_strdup(""), "ends early");
    assert_refused(g_strdup("[1]"), "another kind of value");
    assert_refused(g_strdup("{\"version\":3}"), "version 1 or 2");
    assert_refused(g_strnfill(100000, '['), "too deep");
    assert_refused(g_strnfill(BALLAST_MAX_JSON_BYTES + 1, ' '), "limit of 32 MB");
}
END_TEST

START_TEST(a_failing_host_changes_nothing)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/insert/sources/0/temporary", "false");
    ck_assert_str_eq(scene_decide(scene), "error");
    ck_assert(scene_says(scene, "/lines/0", "the host only samples"));
    ck_assert_ptr_null(scene_get(scene, "/edits"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_mutated_request_gets_a_reply);
    tcase_add_test(tests, what_is_no_request_is_refused_by_name);
    tcase_add_test(tests, a_failing_host_changes_nothing);
}
