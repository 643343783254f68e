#include "profile.h"

#include <string.h>

#include "base/text.h"

#define SKEWED 2.0 /* a partition is skewed above this many times the mean */

static void free_part(gpointer data)
{
    BallastPart *part = data;
    g_strfreev(part->values);
    g_free(part);
}

static guint hash_values(gconstpointer key)
{
    guint hash = 0;
    for (const gchar *const *value = key; *value; value++)
        hash = hash * 1000003 + g_str_hash(*value);
    return hash;
}

static gint compare_values(const gchar *const *a, const gchar *const *b)
{
    for (; *a && *b && g_str_equal(*a, *b); a++, b++)
        ;
    return g_strcmp0(*a, *b);
}

static gboolean equal_values(gconstpointer a, gconstpointer b)
{
    return compare_values(a, b) == 0;
}

BallastProfile *ballast_profile_new(const gchar *evidence, gdouble confidence)
{
    BallastProfile *self = g_new0(BallastProfile, 1);
    self->evidence = evidence;
    self->confidence = confidence;
    self->parts = g_ptr_array_new_with_free_func(free_part);
    self->index = g_hash_table_new(hash_values, equal_values);
    return self;
}

void ballast_profile_free(BallastProfile *self)
{
    g_hash_table_unref(self->index);
    g_ptr_array_unref(self->parts);
    g_free(self->origin);
    g_free(self);
}

void ballast_profile_add(BallastProfile *self, GStrv values, gdouble rows, gdouble seen)
{
    BallastPart *part = g_hash_table_lookup(self->index, values);
    if (part) {
        g_strfreev(values);
    } else {
        part = g_new0(BallastPart, 1);
        part->values = values;
        g_ptr_array_add(self->parts, part);
        g_hash_table_insert(self->index, values, part);
    }
    part->rows += rows;
    part->seen += seen;
    self->rows += rows;
}

static void scale_parts(BallastProfile *self, gdouble factor)
{
    for (guint i = 0; i < self->parts->len; i++)
        ((BallastPart *)g_ptr_array_index(self->parts, i))->rows *= factor;
}

void ballast_profile_expect_unforeseen(BallastProfile *self)
{
    gdouble once = 0;
    for (guint i = 0; i < self->parts->len; i++) {
        if (ballast_profile_part(self, i)->seen <= 1)
            once += ballast_profile_part(self, i)->rows;
    }
    gdouble listed = self->rows - self->unforeseen_rows;
    if (once > 0 && listed > 0)
        scale_parts(self, MAX(1 - once / listed, 0));
    self->unforeseen_rows += once;
}

static gint compare_parts(gconstpointer left, gconstpointer right)
{
    const BallastPart *a = *(BallastPart *const *)left;
    const BallastPart *b = *(BallastPart *const *)right;
    if (a->rows != b->rows)
        return a->rows > b->rows ? -1 : 1;
    return compare_values((const gchar *const *)a->values, (const gchar *const *)b->values);
}

void ballast_profile_finish(BallastProfile *self, gdouble rows)
{
    if (self->rows > 0) {
        scale_parts(self, rows / self->rows);
        self->unforeseen_rows *= rows / self->rows;
        self->rows = rows;
    }
    g_ptr_array_sort(self->parts, compare_parts);
}

void ballast_profile_merge(BallastProfile *self, const BallastProfile *other)
{
    for (guint i = 0; i < other->parts->len; i++) {
        const BallastPart *part = ballast_profile_part(other, i);
        ballast_profile_add(self, g_strdupv(part->values), part->rows, part->seen);
    }
    self->unforeseen_rows += other->unforeseen_rows;
    self->rows += other->unforeseen_rows;
    self->bytes += other->bytes;
    self->confidence = MIN(self->confidence, other->confidence);
    self->complete = self->complete && other->complete;
    self->rows_doubt = BALLAST_OR(self->rows_doubt, other->rows_doubt);
    self->shares_doubt = BALLAST_OR(self->shares_doubt, other->shares_doubt);
    self->count = (BallastCount){
        MAX(self->count.least, other->count.least),
        MAX(MAX(self->count.likely, other->count.likely), self->parts->len),
        self->count.most + other->count.most,
    };
}

guint ballast_profile_count_values(const BallastProfile *self, guint key)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; self && i < self->parts->len; i++)
        g_hash_table_add(values, ballast_profile_part(self, i)->values[key]);
    return g_hash_table_size(values);
}

gboolean ballast_profile_is_skewed(const BallastProfile *self)
{
    if (self->parts->len == 0)
        return FALSE;
    /*
     * Of two partitions, neither can have over twice the mean. So more than half of all rows counts
     * as skew too.
     */
    gdouble share = ballast_profile_part(self, 0)->rows / self->rows;
    gdouble partitions = self->any_value ? self->parts->len : self->count.likely;
    return share > 0.5 || share * partitions > SKEWED;
}
