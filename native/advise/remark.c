#include "remark.h"

static void free_remark(gpointer data)
{
    BallastRemark *self = data;
    g_free(self->table);
    g_free(self->message);
    g_array_unref(self->numbers);
    g_ptr_array_unref(self->statements);
    g_free(self);
}

GPtrArray *ballast_remarks_new(void)
{
    return g_ptr_array_new_with_free_func(free_remark);
}

BallastRemark *ballast_remarks_add(GPtrArray *remarks, const gchar *rule, const gchar *table,
                                   const gchar *message)
{
    BallastRemark *self = g_new(BallastRemark, 1);
    *self = (BallastRemark){rule, g_strdup(table), g_strdup(message),
                            g_array_new(FALSE, FALSE, sizeof(BallastRemarkNumber)),
                            g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(remarks, self);
    return self;
}
