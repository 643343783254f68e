/* Hive 4's column histogram: a DataSketches KLL sketch of floats, in compact form, unwrapped. */
#pragma once

#include <glib.h>

/* The largest k, 65,535, keeps about 200,000 floats. Hive's default keeps about 600. */
enum { BALLAST_KLL_MAX_BYTES = 1 << 20 };

typedef struct {
    gdouble value;  /* only as precise as a float; may be infinite, is never NaN */
    guint64 weight; /* how many rows it stands for */
} BallastKllItem;

/* The sketch's BallastKllItem, by ascending value, for the caller to free. Values may repeat. The
 * weights add up to the number of rows sketched. Any bytes are safe to pass, from any thread. */
GArray *ballast_kll_read(GBytes *sketch, GError **error);
