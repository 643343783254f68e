#include "keys.h"

#include <string.h>

#include "load.h"
#include "wire/values.h"

#define FIRST_VALUE 2 /* in a key, after its rows and its bytes */
#define MOST_KEYS 2000
#define MOST_VALUE_BYTES (64 << 10)
#define KEYS_OF_EARLIER_RUNS 8
#define RUNS_WITH_KEYS 3

static void keep_first(json_object *keys, guint count)
{
    if (ballast_json_length(keys) > count)
        json_object_array_del_idx(keys, count, ballast_json_length(keys) - count);
}

json_object *ballast_keys_write(const BallastPastLoad *load)
{
    json_object *json = json_object_new_object();
    ballast_json_set_count(json, "rows", load->rows);
    json_object *keys = ballast_json_add_list(json, "keys");
    gsize bytes = 0;
    for (guint i = 0; i < MIN(load->keys->len, MOST_KEYS); i++) {
        const BallastPastKey *key = &g_array_index(load->keys, BallastPastKey, i);
        g_autoptr(json_object) item = json_object_new_array();
        json_object_array_add(item, ballast_json_new_count(key->rows));
        json_object_array_add(item, ballast_json_new_count(key->bytes));
        for (GStrv value = key->values; *value; value++)
            ballast_json_append_text(item, *value);
        bytes += strlen(json_object_to_json_string(item));
        if (bytes > MOST_VALUE_BYTES)
            break;
        json_object_array_add(keys, g_steal_pointer(&item));
    }
    ballast_json_set_count(json, "written_bytes", load->written_bytes);
    ballast_json_set_count(json, "partitions", load->partitions);
    return json;
}

BallastPastLoad ballast_keys_read(json_object *load, json_object *run)
{
    GArray *keys = ballast_load_new_keys();
    BALLAST_EACH (json, ballast_json_get(load, "keys")) {
        guint count = MAX(ballast_json_length(json), FIRST_VALUE) - FIRST_VALUE;
        BallastPastKey key = {ballast_json_round(json_object_get_double(ballast_json_at(json, 0))),
                              ballast_json_round(json_object_get_double(ballast_json_at(json, 1))),
                              g_new0(gchar *, count + 1)};
        for (guint i = 0; i < count; i++)
            key.values[i] = g_strdup(ballast_json_text_at(json, FIRST_VALUE + i));
        g_array_append_val(keys, key);
    }
    return (BallastPastLoad){
        .when = {ballast_json_number(run, "time"), ballast_json_number(run, "date"),
                 ballast_json_number(run, "bytes")},
        .moves = ballast_moves_read(ballast_json_get(run, "moves")),
        .input_rows = ballast_json_number(run, "input_rows"),
        .rows = ballast_json_number(load, "rows"),
        .written_bytes = ballast_json_number(load, "written_bytes"),
        .partitions = ballast_json_number(load, "partitions"),
        .keys = keys,
    };
}

void ballast_keys_trim(json_object *run, guint age)
{
    if (age >= RUNS_WITH_KEYS && ballast_json_get(run, "loads"))
        json_object_object_del(run, "loads");
    BALLAST_EACH (load, age > 0 ? ballast_json_get(run, "loads") : NULL)
        keep_first(ballast_json_get(load, "keys"), KEYS_OF_EARLIER_RUNS);
}

void ballast_keys_forget(json_object *runs)
{
    BALLAST_EACH (run, runs) {
        json_object_object_del(run, "loads");
        json_object_object_del(run, "date");
    }
}
