#include "metastore/protocol.h"

#include "base/error.h"
#include "hms_metastore_types.h"
#include "metastore/limits.h"

/* Thrift's read functions return -1 or a count of bytes. Its callers only add the counts up, so the
 * functions here return 0 for success. */

struct _BallastProtocol {
    ThriftBinaryProtocol parent;
    gchar *method;
    gint32 sequence;
    ThriftType result;
    gboolean has_result;
    guint32 max_objects;
    guint32 objects;
    guint depth;
    guint64 fields_seen[BALLAST_METASTORE_MAX_DEPTH + 1]; /* by depth, a bit for each id below 64 */
};

G_DEFINE_TYPE(BallastProtocol, ballast_protocol, THRIFT_TYPE_BINARY_PROTOCOL)

static ThriftProtocolClass *stock(void)
{
    return ballast_protocol_parent_class;
}

static gint32 invalid(const gchar *fault, GError **error)
{
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "the metastore's reply %s", fault);
    return -1;
}

static gint32 past_limit(guint32 limit, const gchar *unit, GError **error)
{
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                "the metastore's reply has more than %u %s", limit, unit);
    return -1;
}

static gint32 read_size(ThriftProtocol *protocol, guint32 limit, const gchar *unit, guint32 *size,
                        GError **error)
{
    gint32 declared = 0;
    if (thrift_protocol_read_i32(protocol, &declared, error) < 0)
        return -1;
    if (declared < 0)
        return invalid("has a negative size", error);
    if ((guint32)declared > limit)
        return past_limit(limit, unit, error);
    *size = declared;
    return 0;
}

static gint32 read_binary(ThriftProtocol *protocol, gpointer *data, guint32 *size, GError **error)
{
    *data = NULL; /* thrift_protocol_skip() frees it even after a failure */
    *size = 0;
    if (read_size(protocol, BALLAST_METASTORE_MAX_STRING_BYTES, "bytes in a string", size, error))
        return -1;

    g_autofree gchar *bytes = g_try_malloc(*size + 1);
    if (bytes == NULL) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                    "there is no memory for the metastore's reply");
        return -1;
    }
    if (thrift_transport_read_all(protocol->transport, bytes, *size, error) < 0)
        return -1;
    bytes[*size] = '\0';
    *data = g_steal_pointer(&bytes);
    return 0;
}

/* Replaces each NUL and each byte of broken UTF-8 with '?'. A NUL would hide the rest of the
 * string, and broken UTF-8 must reach neither JSON nor JNI. */
static gint32 read_string(ThriftProtocol *protocol, gchar **string, GError **error)
{
    gpointer data = NULL;
    guint32 size = 0;
    if (read_binary(protocol, &data, &size, error) < 0)
        return -1;
    *string = data;
    const gchar *rest = *string;
    while (!g_utf8_validate_len(rest, *string + size - rest, &rest))
        (*string)[rest - *string] = '?';
    return 0;
}

static gint32 enter(ThriftProtocol *protocol, GError **error)
{
    BallastProtocol *self = (BallastProtocol *)protocol;
    if (self->depth == BALLAST_METASTORE_MAX_DEPTH)
        return past_limit(BALLAST_METASTORE_MAX_DEPTH, "levels of nesting", error);
    self->fields_seen[++self->depth] = 0;
    return 0;
}

static gint32 leave(ThriftProtocol *protocol, GError **error G_GNUC_UNUSED)
{
    ((BallastProtocol *)protocol)->depth--;
    return 0;
}

static gint32 read_struct_begin(ThriftProtocol *protocol, gchar **name, GError **error)
{
    *name = NULL;
    return enter(protocol, error);
}

static gint32 read_field_begin(ThriftProtocol *protocol, gchar **name, ThriftType *type, gint16 *id,
                               GError **error)
{
    BallastProtocol *self = (BallastProtocol *)protocol;
    if (stock()->read_field_begin(protocol, name, type, id, error) < 0)
        return -1;
    if (*type == T_STOP || *id < 0 || *id >= 64)
        return 0;

    /* Refuse a field that comes twice. If it is binary, the generated code would free the first
     * value with the wrong function. */
    guint64 bit = G_GUINT64_CONSTANT(1) << *id;
    if (self->fields_seen[self->depth] & bit)
        return invalid("repeats a field", error);
    self->fields_seen[self->depth] |= bit;

    if (self->depth == 1 && *id == 0 && *type == self->result)
        self->has_result = TRUE;
    return 0;
}

static gint32 read_type(ThriftProtocol *protocol, ThriftType *type, GError **error)
{
    gint8 byte = 0;
    gint32 status = thrift_protocol_read_byte(protocol, &byte, error);
    *type = (guint8)byte;
    return status;
}

static gint32 read_list_begin(ThriftProtocol *protocol, ThriftType *element, guint32 *size,
                              GError **error)
{
    BallastProtocol *self = (BallastProtocol *)protocol;
    if (read_type(protocol, element, error) < 0 ||
        read_size(protocol, BALLAST_METASTORE_MAX_CONTAINER, "items in a list", size, error) < 0)
        return -1;
    self->objects += *size;
    if (self->objects > self->max_objects)
        return past_limit(self->max_objects, "objects", error);
    return enter(protocol, error);
}

static gint32 read_map_begin(ThriftProtocol *protocol, ThriftType *key, ThriftType *value,
                             guint32 *size, GError **error)
{
    if (read_type(protocol, key, error) < 0)
        return -1;
    return read_list_begin(protocol, value, size, error);
}

/* Gives each call a number of its own. The generated client numbers them all 0, so a stale reply
 * would pass for a new one. */
static gint32 write_message_begin(ThriftProtocol *protocol, const gchar *method,
                                  ThriftMessageType type, gint32 sequence G_GNUC_UNUSED,
                                  GError **error)
{
    BallastProtocol *self = BALLAST_PROTOCOL(protocol);
    g_free(self->method);
    self->method = g_strdup(method);
    self->sequence = self->sequence % G_MAXINT32 + 1;
    return stock()->write_message_begin(protocol, method, type, self->sequence, error);
}

/* Turns a TApplicationException into `error`. The generated client could read it too, but would
 * lose any error that it met while doing so. */
static gint32 read_exception(ThriftProtocol *protocol, GError **error)
{
    HmsFailure *failure = g_object_new(HMS_TYPE_FAILURE, NULL);
    if (thrift_struct_read(THRIFT_STRUCT(failure), protocol, error) >= 0)
        ballast_protocol_set_failure(error, BALLAST_ERROR_FAILED, failure->message);
    g_object_unref(failure);
    return -1;
}

static gint32 read_message_begin(ThriftProtocol *protocol, gchar **method, ThriftMessageType *type,
                                 gint32 *sequence, GError **error)
{
    BallastProtocol *self = BALLAST_PROTOCOL(protocol);
    gint32 header = 0;
    if (thrift_protocol_read_i32(protocol, &header, error) < 0)
        return -1;
    if ((header & THRIFT_BINARY_PROTOCOL_VERSION_MASK) != THRIFT_BINARY_PROTOCOL_VERSION_1)
        return invalid("is not plain binary Thrift (does the server want SASL or TLS?)", error);
    if (read_string(protocol, method, error) < 0 ||
        thrift_protocol_read_i32(protocol, sequence, error) < 0)
        return -1;
    if (!g_str_equal(*method, self->method) || *sequence != self->sequence)
        return invalid("answers another call", error);

    *type = header & 0xff;
    if (*type == T_EXCEPTION)
        return read_exception(protocol, error);
    return *type == T_REPLY ? 0 : invalid("is another kind of message", error);
}

static void finalize(GObject *object)
{
    g_free(BALLAST_PROTOCOL(object)->method);
    G_OBJECT_CLASS(ballast_protocol_parent_class)->finalize(object);
}

static void ballast_protocol_init(BallastProtocol *self G_GNUC_UNUSED)
{
}

static void ballast_protocol_class_init(BallastProtocolClass *class)
{
    ThriftProtocolClass *protocol = THRIFT_PROTOCOL_CLASS(class);
    protocol->write_message_begin = write_message_begin;
    protocol->read_message_begin = read_message_begin;
    protocol->read_struct_begin = read_struct_begin;
    protocol->read_struct_end = leave;
    protocol->read_field_begin = read_field_begin;
    protocol->read_list_begin = read_list_begin;
    protocol->read_list_end = leave;
    protocol->read_set_begin = read_list_begin;
    protocol->read_set_end = leave;
    protocol->read_map_begin = read_map_begin;
    protocol->read_map_end = leave;
    protocol->read_string = read_string;
    protocol->read_binary = read_binary;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

BallastProtocol *ballast_protocol_new(ThriftTransport *transport)
{
    return g_object_new(ballast_protocol_get_type(), "transport", transport, NULL);
}

void ballast_protocol_expect(BallastProtocol *self, ThriftType result, guint32 max_objects)
{
    self->result = result;
    self->has_result = FALSE;
    self->max_objects = max_objects;
    self->objects = 0;
    self->depth = 0;
}

gboolean ballast_protocol_has_result(const BallastProtocol *self)
{
    return self->has_result;
}

void ballast_protocol_set_failure(GError **error, BallastError code, const gchar *message)
{
    const gchar *text = message != NULL ? message : "(no message)";
    glong length = MIN(g_utf8_strlen(text, -1), BALLAST_METASTORE_MAX_MESSAGE_CHARS);
    g_autofree gchar *start = g_utf8_substring(text, 0, length);
    g_set_error(error, BALLAST_ERROR, code, "the metastore says: %s", start);
}
