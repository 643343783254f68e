/* Wrappers that make json-c safe for input of any shape, since its own getters abort on a wrong
 * type. A getter's `object` or `list` may be NULL, or of another type.
 *
 * What a getter returns still belongs to the JSON tree, unless its comment says otherwise. Setters
 * copy the text that they are given. */
#pragma once

#include <glib.h>
#include <json-c/json.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

#define BALLAST_MAX_JSON_BYTES (32 << 20)

/* Parses one JSON object. `what` names it in the error. */
json_object *ballast_json_parse(GBytes *bytes, const gchar *what, GError **error);
GBytes *ballast_json_print(json_object *object);

json_object *ballast_json_get(json_object *object, const gchar *key);
const gchar *ballast_json_text(json_object *object, const gchar *key, const gchar *fallback);
gboolean ballast_json_flag(json_object *object, const gchar *key);
/* The number under `key`, clamped to between 0 and 1e18. It is 0 if there is no such number. */
gdouble ballast_json_number(json_object *object, const gchar *key);

/* Gives `number` the value that ballast_json_set_count() would write: whole, from 0 to 1e18. */
gdouble ballast_json_round(gdouble number);
#define ballast_json_count(object, key) ballast_json_round(ballast_json_number(object, key))

guint ballast_json_length(json_object *list);
json_object *ballast_json_at(json_object *list, guint index);
/* A new vector, with "" for each item that is not text. */
GStrv ballast_json_strv(json_object *list);

void ballast_json_set_text(json_object *object, const gchar *key, const gchar *text);
/* Rounded to a whole number. */
void ballast_json_set_count(json_object *object, const gchar *key, gdouble count);
/* Rounded to four decimals. */
void ballast_json_set_ratio(json_object *object, const gchar *key, gdouble ratio);
/* Each of these three adds an empty child and returns it. The parent owns the child. */
json_object *ballast_json_add_object(json_object *object, const gchar *key);
json_object *ballast_json_add_list(json_object *object, const gchar *key);
json_object *ballast_json_append_object(json_object *list);

json_object *ballast_json_new_count(gdouble count);
/* Rounded to three decimals. It may be negative. */
json_object *ballast_json_new_signed(gdouble number);
json_object *ballast_json_new_strv(const gchar *const *texts);
/* A new JSON list, from an array of strings or from an array of guint. */
json_object *ballast_json_new_texts(const GPtrArray *texts);
json_object *ballast_json_new_places(const GArray *places);

void ballast_json_set_flag(json_object *object, const gchar *key, gboolean flag);
/* Sets `key` to the text `reason`, or leaves the key out if that is NULL. */
void ballast_json_set_reason(json_object *object, const gchar *key, const gchar *reason);
/* Sets `key` to a new reference to `value`, or leaves the key out if that is NULL. */
void ballast_json_share(json_object *object, const gchar *key, json_object *value);
/* Adds a reference to each value that `from` has and `to` lacks. */
void ballast_json_add_missing(json_object *to, json_object *from);
void ballast_json_append_text(json_object *list, const gchar *text);
/* Adds a reference to each of `items`. */
void ballast_json_append_all(json_object *list, json_object *items);

/* The text at `index`, or "" if that item is not text. */
const gchar *ballast_json_text_at(json_object *list, guint index);
/* The index of `text` in a list of texts, or -1. */
gint ballast_json_find(json_object *list, const gchar *text);
gboolean ballast_json_is(json_object *object, const gchar *key, const gchar *text);

/* A loop over the items of a list. */
#define BALLAST_EACH(item, list)                                                                   \
    for (BallastCursor item##_at = {list, 0}; item##_at.items; item##_at.items = NULL)             \
        for (json_object * (item);                                                                 \
             item##_at.index < ballast_json_length(item##_at.items) &&                             \
             ((item) = ballast_json_at(item##_at.items, item##_at.index), 1);                      \
             item##_at.index++)

typedef struct {
    json_object *items;
    guint index;
} BallastCursor;

/* The keys of an object, in the order in which they were added. The strings belong to the object,
 * so free only the vector, with g_free(). */
const gchar **ballast_json_keys(json_object *object);
