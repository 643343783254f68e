/* The first byte chooses the call, and the rest is the body of every reply. */
#include "metastore/metastore.h"
#include "fuzz.h"

/* The call's own header, up to its sequence number, marked as a reply's. */
static GBytes *answer(gpointer body, GBytes *call, GError **error G_GNUC_UNUSED)
{
    const guint8 *header = g_bytes_get_data(call, NULL);
    GByteArray *reply = g_byte_array_append(g_byte_array_new(), header, 12 + header[7]);
    reply->data[3] = 2;
    g_byte_array_append(reply, g_bytes_get_data(body, NULL), (guint)g_bytes_get_size(body));
    return g_byte_array_free_to_bytes(reply);
}

int LLVMFuzzerTestOneInput(const guint8 *data, gsize size)
{
    if (size < 2)
        return 0;
    g_autoptr(GBytes) body = g_bytes_new_static(data + 1, size - 1);
    g_autoptr(BallastMetastore) client = ballast_metastore_new_hosted(answer, body, G_MAXINT64);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "p=0");
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastTable) table = NULL;
    g_autoptr(GPtrArray) list = NULL;
    guint call = data[0] % 5;
    if (call == 0)
        table = ballast_metastore_get_table(client, "d", "t", &error);
    else if (call == 1)
        list = ballast_metastore_get_partition_names(client, "d", "t", &error);
    else if (call == 2)
        list = ballast_metastore_get_partitions(client, "d", "t", names, &error);
    else
        list = ballast_metastore_get_column_stats(client, "d", "t", "c", call == 3 ? NULL : names,
                                                  &error);
    g_assert((table || list) != (error != NULL));
    return 0;
}
