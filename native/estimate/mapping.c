#include "mapping.h"

#include <math.h>

#define BATCH 20000 /* rows in one call */

void ballast_mapping_init(BallastMapping *self)
{
    self->values = g_ptr_array_new_with_free_func(g_free);
    self->weights = g_array_new(FALSE, FALSE, sizeof(gdouble));
}

void ballast_mapping_clear(BallastMapping *self)
{
    g_ptr_array_unref(self->values);
    g_array_unref(self->weights);
}

void ballast_mapping_add_value(BallastMapping *self, const gchar *value)
{
    g_ptr_array_add(self->values, g_strdup(value));
}

void ballast_mapping_end_row(BallastMapping *self, gdouble weight)
{
    g_array_append_val(self->weights, weight);
}

gboolean ballast_type_is_integer(const gchar *type)
{
    return g_str_has_suffix(type, "int");
}

static gchar *new_value(const gchar *type, gdouble value)
{
    gboolean date = g_str_equal(type, "date");
    if (date || g_str_equal(type, "timestamp")) {
        /*
         * A float may put a date's midnight a minute early, and so on the day before. Noon is safe.
         */
        gdouble seconds = CLAMP(value + (date ? 43200 : 0), -1e12, 1e12);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(llround(seconds));
        return time ? g_date_time_format(time, date ? "%F" : "%F %T") : NULL;
    }
    gchar text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, ballast_type_is_integer(type) ? "%.0f" : "%.7g", value);
    return g_strdup(text);
}

static void add_single(BallastMapping *self, gchar *taken, gdouble weight)
{
    g_ptr_array_add(self->values, taken);
    ballast_mapping_end_row(self, weight);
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

static GPtrArray *evaluate(BallastMapping *self, BallastFacts *facts, const BallastSource *source,
                           guint first, GError **error)
{
    guint width = source->columns->len;
    const gchar *const *values =
        width > 0 ? (const gchar *const *)self->values->pdata + (gsize)first * width : NULL;
    return ballast_ask_keys(facts->host, source, values, MIN(BATCH, self->weights->len - first),
                            error);
}

gboolean ballast_mapping_run(BallastMapping *self, BallastFacts *facts, const BallastSource *source,
                             BallastProfile *profile, GError **error)
{
    g_autoptr(GPtrArray) reply = NULL;
    gdouble all = profile->unforeseen_rows;
    for (guint i = 0; i < self->weights->len; i++) {
        if (i % BATCH == 0) {
            g_clear_pointer(&reply, g_ptr_array_unref);
            reply = evaluate(self, facts, source, i, error);
            if (!reply)
                return FALSE;
        }
        gdouble weight = g_array_index(self->weights, gdouble, i);
        GStrv keys = reply->pdata[i % BATCH];
        all += weight;
        if (g_strv_length(keys) == facts->request->keys->len)
            ballast_profile_add(profile, g_strdupv(keys), weight, 1);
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
