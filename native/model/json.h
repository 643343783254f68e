/* json-c, made safe for input of any shape: its own getters abort on a wrong type. Every `object`
 * and `list` here may be NULL, or of another type. Getters lend; setters take what they are given.
 */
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
/* From 0 to 1e18, and 0 when there is no such number. */
gdouble ballast_json_number(json_object *object, const gchar *key);

guint ballast_json_length(json_object *list);
json_object *ballast_json_at(json_object *list, guint index);
/* A new vector, with "" for each item that is not text. */
GStrv ballast_json_strv(json_object *list);

void ballast_json_set_text(json_object *object, const gchar *key, const gchar *text);
/* Rounded to a whole number. */
void ballast_json_set_count(json_object *object, const gchar *key, gdouble count);
/* Rounded to four decimals. */
void ballast_json_set_ratio(json_object *object, const gchar *key, gdouble ratio);
/* Each adds an empty child, and lends it. */
json_object *ballast_json_add_object(json_object *object, const gchar *key);
json_object *ballast_json_add_list(json_object *object, const gchar *key);
json_object *ballast_json_append_object(json_object *list);

json_object *ballast_json_new_count(gdouble count);
json_object *ballast_json_new_strv(const gchar *const *texts);
