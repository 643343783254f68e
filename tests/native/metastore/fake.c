#include "fake.h"

/* The replies hold unknown fields of every type, as Hive's do. */
#define STORAGE "{1:[{1:'id' 2:'bigint'}] 2:'file:/t' 5:t 6:8i 7:{2:'orc' 3:<'a' 'b'>} 8:['id']}"
#define PARAMETERS                                                                                 \
    "<'numRows' '10' 'totalSize' '2000' 'rawDataSize' '30000' 'numFiles' '4' 'owner' 'me'"         \
    " 'COLUMN_STATS_ACCURATE' '{\"BASIC_STATS\":\"true\",\"COLUMN_STATS\":{\"c\":\"true\"}}'>"
#define DECIMALS "{1:'c' 2:'decimal' 3:{6:{1:{3:2s 1:xfb2e} 2:{3:0s 1:x07} 3:1 4:9 5:x00 6:x0102}}}"

const Sample SAMPLES[QUESTIONS] = {
    [TABLE] = {"get_table_req", "{1:{1:'db' 2:'t' 3:{1:[2i]} 10:'hive'}}",
               "{0:{1:{1:'t' 4:5i 7:" STORAGE " 8:[{1:'day' 2:'date'} {1:'land'}] 9:" PARAMETERS
               " 19:7 22:8b 90:(1s 2s) 91:0.5d} 2:t}}",
               2, 1},
    [NAMES] = {"get_partition_names", "{1:'db' 2:'t' 3:-1s}", "{0:['p=x%2Fy' 'p=Zürich']}", 1, 2},
    [PARTITIONS] = {"get_partitions_by_names", "{1:'db' 2:'t' 3:['p=0' 'p=1']}",
                    "{0:[{1:['x/y' 'Zürich'] 6:" STORAGE " 7:" PARAMETERS "} {1:['z' '']}]}", 2, 1},
    [TABLE_STATS] = {"get_table_statistics_req", "{1:{1:'db' 2:'t' 3:['c'] 6:'hive'}}",
                     "{0:{1:[{1:'b' 3:{4:{1:9 2:4.5d 3:0 4:7}}} " DECIMALS "]}}", 1, 2},
    [PARTITION_STATS] = {"get_partitions_statistics_req",
                         "{1:{1:'db' 2:'t' 3:['c'] 4:['p=0' 'p=1'] 7:'hive'}}",
                         "{0:{1:<'p=0' [" DECIMALS "] 'p=1' [{1:'c' 3:{7:{1:{1:3} 2:{1:4}}}}]>}}",
                         1, 2},
};

G_GNUC_PRINTF(2, 0) static void add_body(Fake *self, const gchar *format, va_list arguments)
{
    g_autofree gchar *notation = g_strdup_vprintf(format, arguments);
    GByteArray *body = g_byte_array_new();
    wire_append(body, notation);
    g_ptr_array_add(self->bodies, body);
}

Fake *fake_new(const gchar *format, ...)
{
    Fake *self = g_new0(Fake, 1);
    self->bodies = g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
    self->calls = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    self->replies = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    self->client = ballast_metastore_new_hosted(fake_exchange, self, NO_DEADLINE);
    va_list arguments;
    va_start(arguments, format);
    add_body(self, format, arguments);
    va_end(arguments);
    return self;
}

void fake_then(Fake *self, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_body(self, format, arguments);
    va_end(arguments);
}

void fake_free(Fake *self)
{
    ballast_metastore_free(self->client);
    g_ptr_array_unref(self->bodies);
    g_ptr_array_unref(self->calls);
    g_ptr_array_unref(self->replies);
    g_free(self);
}

/* A header ends with the method and a 4-byte sequence id. No method has 256 letters. */
static gsize header_size(const guint8 *message)
{
    return AT_METHOD + message[AT_METHOD - 1] + 4;
}

GBytes *fake_exchange(gpointer fake, GBytes *call, GError **error G_GNUC_UNUSED)
{
    Fake *self = fake;
    const GByteArray *body = self->bodies->pdata[MIN(self->calls->len, self->bodies->len - 1)];
    const guint8 *header = g_bytes_get_data(call, NULL);
    GByteArray *reply = g_byte_array_new();
    g_byte_array_append(reply, header, header_size(header));
    reply->data[AT_KIND] = KIND_REPLY;
    g_byte_array_append(reply, body->data, body->len);
    if (self->tamper != NULL)
        self->tamper(reply, header_size(header));

    GBytes *bytes = g_byte_array_free_to_bytes(reply);
    g_ptr_array_add(self->calls, g_bytes_ref(call));
    g_ptr_array_add(self->replies, g_bytes_ref(bytes));
    return bytes;
}

void fake_assert_call(const Fake *self, guint index, const gchar *method, const gchar *arguments)
{
    g_autoptr(GByteArray) expected = g_byte_array_new();
    wire_append_number(expected, 0x80010000 | KIND_CALL, 4);
    wire_append_number(expected, strlen(method), 4);
    g_byte_array_append(expected, (const guint8 *)method, strlen(method));
    wire_append_number(expected, index + 1, 4);
    wire_append(expected, arguments);

    ck_assert_uint_lt(index, self->calls->len);
    ck_assert_uint_eq(g_bytes_get_size(self->calls->pdata[index]), expected->len);
    ck_assert_mem_eq(g_bytes_get_data(self->calls->pdata[index], NULL), expected->data,
                     expected->len);
}

GPtrArray *names_new(guint count)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(names, g_strdup_printf("p=%u", i));
    return names;
}

gboolean ask(BallastMetastore *client, Question question, GError **error)
{
    g_autoptr(GPtrArray) names = names_new(2);
    g_autoptr(BallastTable) table = NULL;
    g_autoptr(GPtrArray) items = NULL;
    if (question == TABLE)
        table = ballast_metastore_get_table(client, "db", "t", error);
    else if (question == NAMES)
        items = ballast_metastore_get_partition_names(client, "db", "t", error);
    else if (question == PARTITIONS)
        items = ballast_metastore_get_partitions(client, "db", "t", names, error);
    else
        items = ballast_metastore_get_column_stats(client, "db", "t", "c",
                                                   question == TABLE_STATS ? NULL : names, error);
    return table != NULL || items != NULL;
}

void assert_error(const GError *error, BallastError code, const gchar *words)
{
    ck_assert_msg(error != NULL, "expected an error with \"%s\"", words);
    ck_assert_msg(g_error_matches(error, BALLAST_ERROR, code) && strstr(error->message, words),
                  "expected code %d with \"%s\", not %d: %s", code, words, error->code,
                  error->message);
}

void assert_answered(BallastMetastore *client, Question question)
{
    g_autoptr(GError) error = NULL;
    gboolean answered = ask(client, question, &error);
    ck_assert_msg(answered && error == NULL, "%s", error != NULL ? error->message : "no result");
}

void assert_refused(BallastMetastore *client, Question question, BallastError code,
                    const gchar *words)
{
    g_autoptr(GError) error = NULL;
    ck_assert_msg(!ask(client, question, &error), "expected a refusal with \"%s\"", words);
    assert_error(error, code, words);
}
