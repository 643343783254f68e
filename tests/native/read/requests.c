/* No request of the bridge's, however wrong, may abort the server. These start from real ones. */
#include "protocol/protocol.h"
#include "suite.h"

#define ROUNDS 500

static const gchar *const STORED[] = {"request-2.json", "request-2-analyzer.json"};
static const gchar *const ODD[] = {"null",       "true", "false", "-1",   "1e300", "NaN",
                                   "4294967297", "''",   "'%s'",  "[]",   "{}",    "[null]",
                                   "[[]]",       "[{}]", "[0]",   "[1,1]"};

/* A value's place: under `key` of an object, or at `index` of a list. */
typedef struct {
    json_object *parent;
    const gchar *key;
    guint index;
} Place;

static void list_places(GArray *places, json_object *json)
{
    BALLAST_EACH (item, json) {
        g_array_append_vals(places, &(Place){json, NULL, item_at.index}, 1);
        list_places(places, item);
    }
    g_autofree const gchar **keys = ballast_json_keys(json);
    for (const gchar **key = keys; *key; key++) {
        g_array_append_vals(places, &(Place){json, *key, 0}, 1);
        list_places(places, ballast_json_get(json, *key));
    }
}

static const Place *pick(const GArray *places, GRand *random)
{
    return &g_array_index(places, Place, g_rand_int_range(random, 0, (gint32)places->len));
}

static json_object *get(const Place *place)
{
    return place->key ? ballast_json_get(place->parent, place->key)
                      : ballast_json_at(place->parent, place->index);
}

/* Most numbers are places in a list, so a small one makes a plan or a tree of a wrong shape. */
static json_object *new_value(const Place *place, const GArray *places, GRand *random)
{
    json_object *copy = NULL;
    if (json_object_is_type(get(place), json_type_int) && g_rand_int_range(random, 0, 4) > 0)
        return json_object_new_int(g_rand_int_range(random, 0, 12));
    json_object *other = get(pick(places, random));
    if (other && g_rand_boolean(random) && json_object_deep_copy(other, &copy, NULL) == 0)
        return copy;
    return json_tokener_parse(ODD[g_rand_int_range(random, 0, G_N_ELEMENTS(ODD))]);
}

/* Children come after their parent, so from the end no place is freed before its turn. */
static void mutate(json_object *request, GRand *random)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(Place));
    list_places(places, request);
    gint32 odds = g_rand_boolean(random) ? 30 : 300;
    for (; places->len > 0; g_array_set_size(places, places->len - 1)) {
        const Place *place = &g_array_index(places, Place, places->len - 1);
        if (g_rand_int_range(random, 0, odds) > 0)
            continue;
        json_object *value = new_value(place, places, random);
        if (place->key)
            json_object_object_add(place->parent, place->key, value);
        else
            json_object_array_put_idx(place->parent, place->index, value);
    }
}

START_TEST(a_mutated_request_gets_a_reply)
{
    g_autofree gchar *path = g_build_filename(g_getenv("BALLAST_STORED"), STORED[_i], NULL);
    g_autoptr(json_object) stored = json_object_from_file(path);
    ck_assert_ptr_nonnull(stored);
    /* So that the statement is also read for a split plan. */
    ballast_json_set_text(ballast_json_get(stored, "settings"), "ballast.split", "suggest");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint weighed = 0;
    for (guint round = 0; round < ROUNDS; round++) {
        g_autoptr(json_object) request = NULL;
        ck_assert_int_eq(json_object_deep_copy(stored, &request, NULL), 0);
        mutate(request, random);
        g_autoptr(json_object) reply = ballast_answer(request, NULL);
        ck_assert(json_object_is_type(reply, json_type_object));
        BALLAST_EACH (edit, ballast_json_get(reply, "edits")) {
            gdouble reducers = ballast_json_number(edit, "reducers");
            ck_assert(!ballast_json_is(edit, "edit", "route") ||
                      (reducers >= 1 && reducers <= 4096));
        }
        json_object *decision = ballast_json_at(ballast_json_get(reply, "decisions"), 0);
        weighed += ballast_json_length(
                       ballast_json_get(ballast_json_get(decision, "record"), "candidates")) > 1;
    }
    ck_assert_uint_gt(weighed, ROUNDS / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mutated_request_gets_a_reply, 0, G_N_ELEMENTS(STORED));
}
