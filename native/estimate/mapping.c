#include "mapping.h"

#include <math.h>

#define BATCH 20000 /* rows in one call */

void ballast_mapping_init(BallastMapping *self)
{
    self->rows = json_object_new_array();
    self->weights = g_array_new(FALSE, FALSE, sizeof(gdouble));
}

void ballast_mapping_clear(BallastMapping *self)
{
    json_object_put(self->rows);
    g_array_unref(self->weights);
}

void ballast_mapping_add(BallastMapping *self, json_object *row, gdouble weight)
{
    json_object_array_add(self->rows, row);
    g_array_append_val(self->weights, weight);
}

gboolean ballast_type_is_integer(const gchar *type)
{
    return g_str_has_suffix(type, "int");
}

static json_object *new_value(const gchar *type, gdouble value)
{
    gboolean date = g_str_equal(type, "date");
    if (date || g_str_equal(type, "timestamp")) {
        /* A float may put a date's midnight a minute early. */
        gdouble seconds = CLAMP(value + (date ? 43200 : 0), -1e12, 1e12);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(llround(seconds));
        g_autofree gchar *text = time ? g_date_time_format(time, date ? "%F" : "%F %T") : NULL;
        return text ? json_object_new_string(text) : NULL;
    }
    gchar text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, ballast_type_is_integer(type) ? "%.0f" : "%.7g", value);
    return json_object_new_string(text);
}

static void add_single(BallastMapping *self, json_object *value, gdouble weight)
{
    json_object *row = json_object_new_array_ext(1);
    json_object_array_add(row, value);
    ballast_mapping_add(self, row, weight);
}

void ballast_mapping_add_number(BallastMapping *self, const BallastColumn *column, gdouble value,
                                gdouble weight)
{
    add_single(self, new_value(column->type, value), weight);
}

void ballast_mapping_add_null(BallastMapping *self, gdouble weight)
{
    if (weight > 0)
        add_single(self, NULL, weight);
}

static json_object *evaluate(BallastMapping *self, BallastFacts *facts, const BallastSource *source,
                             guint first, GError **error)
{
    g_autoptr(json_object) question = json_object_new_object();
    ballast_json_set_count(question, "source", source->index);
    json_object *rows = ballast_json_add_list(question, "rows");
    for (guint i = first; i < MIN(first + BATCH, self->weights->len); i++)
        json_object_array_add(rows, json_object_get(ballast_json_at(self->rows, i)));
    return ballast_facts_ask(facts, BALLAST_CALL_EVALUATE, question, error);
}

gboolean ballast_mapping_run(BallastMapping *self, BallastFacts *facts, const BallastSource *source,
                             BallastProfile *profile, GError **error)
{
    g_autoptr(json_object) reply = NULL;
    gdouble all = profile->unforeseen_rows;
    for (guint i = 0; i < self->weights->len; i++) {
        if (i % BATCH == 0) {
            json_object_put(reply);
            reply = evaluate(self, facts, source, i, error);
            if (!reply)
                return FALSE;
        }
        gdouble weight = g_array_index(self->weights, gdouble, i);
        json_object *keys = ballast_json_at(ballast_json_get(reply, "keys"), i % BATCH);
        all += weight;
        if (ballast_json_length(keys) == facts->request->keys->len)
            ballast_profile_add(profile, ballast_json_strv(keys), weight, 1);
    }
    profile->bytes = all > 0 ? source->bytes * profile->rows / all : 0;
    return TRUE;
}

gboolean ballast_mapping_only_column(BallastFacts *facts, const BallastSource *source,
                                     BallastOnlyColumn *only, GError **error)
{
    if (source->columns->len != 1 || ballast_source_column(source, 0)->partition >= 0) {
        ballast_no_evidence(error, "the key does not come from just one data column");
        return FALSE;
    }
    only->column = ballast_source_column(source, 0);
    only->stats = ballast_facts_get_column(facts, source, 0, error);
    only->size = only->stats ? ballast_facts_get_size(facts, source, error) : NULL;
    return only->size != NULL;
}
