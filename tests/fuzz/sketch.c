#include "estimate/kll.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    g_autoptr(GBytes) sketch = g_bytes_new_static(data, size);
    g_autoptr(GArray) items = ballast_kll_read(sketch, NULL);
    for (guint i = 1; items && i < items->len; i++)
        g_assert(g_array_index(items, BallastKllItem, i - 1).value <=
                 g_array_index(items, BallastKllItem, i).value);
    return 0;
}
