#include "metastore/transport.h"

#include "base/error.h"
#include "metastore/limits.h"
#include "metastore/socket.h"

#include <unistd.h>

enum { CHUNK_BYTES = 16 << 10 };

struct _BallastTransport {
    ThriftTransport parent;
    gint64 deadline;
    GByteArray *call;

    BallastExchange exchange; /* NULL for a socket */
    gpointer host;
    GBytes *reply;

    gchar *uris;
    int fd;
    guint8 buffer[CHUNK_BYTES];

    /* The unread part of the current chunk, which lies in `reply` or in `buffer`. */
    const guint8 *next;
    gsize unread;
    gsize received; /* of this reply, the current chunk included */
};

G_DEFINE_TYPE(BallastTransport, ballast_transport, THRIFT_TYPE_TRANSPORT)

static gboolean fail(BallastError code, const gchar *message, GError **error)
{
    g_set_error_literal(error, BALLAST_ERROR, code, message);
    return FALSE;
}

static gboolean check_deadline(const BallastTransport *self, GError **error)
{
    return g_get_monotonic_time() < self->deadline ||
           fail(BALLAST_ERROR_TIMEOUT, "the time for reading the metastore has run out", error);
}

static void forget_reply(BallastTransport *self)
{
    g_clear_pointer(&self->reply, g_bytes_unref);
    self->unread = 0;
    self->received = 0;
}

static gboolean ask_host(BallastTransport *self, GError **error)
{
    g_autoptr(GBytes) call = g_bytes_new(self->call->data, self->call->len);
    g_autoptr(GError) cause = NULL;
    self->reply = self->exchange(self->host, call, &cause);
    if (cause != NULL)
        return fail(cause->domain == BALLAST_ERROR ? cause->code : BALLAST_ERROR_FAILED,
                    cause->message, error);
    return self->reply != NULL || fail(BALLAST_ERROR_FAILED, "the host gave no reply", error);
}

static gboolean ask_socket(BallastTransport *self, GError **error)
{
    if (self->fd < 0)
        self->fd = ballast_socket_connect(self->uris, self->deadline, error);
    return self->fd >= 0 &&
           ballast_socket_send(self->fd, self->call->data, self->call->len, self->deadline, error);
}

/* A hosted reply is also taken in chunks, so that the deadline bounds the parsing too. */
static gboolean next_chunk(BallastTransport *self, GError **error)
{
    if (!check_deadline(self, error))
        return FALSE;
    gsize most = MIN(CHUNK_BYTES, BALLAST_METASTORE_MAX_REPLY_BYTES - self->received);
    if (most == 0) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                    "the metastore's reply has more than %d bytes",
                    BALLAST_METASTORE_MAX_REPLY_BYTES);
        return FALSE;
    }
    if (self->exchange == NULL) {
        self->next = self->buffer;
        self->unread = ballast_socket_receive(self->fd, self->buffer, most, self->deadline, error);
    } else {
        gsize size = 0;
        const guint8 *data = g_bytes_get_data(self->reply, &size);
        if (size == self->received)
            return fail(BALLAST_ERROR_INVALID, "the metastore's reply is cut short", error);
        self->next = data + self->received;
        self->unread = MIN(most, size - self->received);
    }
    self->received += self->unread;
    return self->unread > 0;
}

static gint32 read_all(ThriftTransport *transport, gpointer buffer, guint32 size, GError **error)
{
    BallastTransport *self = (BallastTransport *)transport;
    for (gsize done = 0; done < size;) {
        if (self->unread == 0 && !next_chunk(self, error))
            return -1;
        gsize part = MIN(self->unread, size - done);
        memcpy((guint8 *)buffer + done, self->next, part);
        self->next += part;
        self->unread -= part;
        done += part;
    }
    return (gint32)size;
}

static gboolean read_end(ThriftTransport *transport, GError **error G_GNUC_UNUSED)
{
    forget_reply(BALLAST_TRANSPORT(transport));
    return TRUE;
}

static gboolean write_bytes(ThriftTransport *transport, gpointer data, guint32 size,
                            GError **error G_GNUC_UNUSED)
{
    g_byte_array_append(BALLAST_TRANSPORT(transport)->call, data, size);
    return TRUE;
}

static gboolean flush(ThriftTransport *transport, GError **error)
{
    BallastTransport *self = BALLAST_TRANSPORT(transport);
    if (!check_deadline(self, error))
        return FALSE;
    return self->exchange != NULL ? ask_host(self, error) : ask_socket(self, error);
}

static gboolean write_end(ThriftTransport *transport, GError **error G_GNUC_UNUSED)
{
    g_byte_array_set_size(BALLAST_TRANSPORT(transport)->call, 0);
    return TRUE;
}

void ballast_transport_abandon(BallastTransport *self)
{
    g_byte_array_set_size(self->call, 0);
    forget_reply(self);
    if (self->fd >= 0)
        close(self->fd);
    self->fd = -1;
}

static void finalize(GObject *object)
{
    BallastTransport *self = BALLAST_TRANSPORT(object);
    ballast_transport_abandon(self);
    g_byte_array_unref(self->call);
    g_free(self->uris);
    G_OBJECT_CLASS(ballast_transport_parent_class)->finalize(object);
}

static void ballast_transport_init(BallastTransport *self)
{
    self->call = g_byte_array_new();
    self->fd = -1;
}

static void ballast_transport_class_init(BallastTransportClass *class)
{
    ThriftTransportClass *transport = THRIFT_TRANSPORT_CLASS(class);
    transport->read = read_all;
    transport->read_all = read_all;
    transport->read_end = read_end;
    transport->write = write_bytes;
    transport->flush = flush;
    transport->write_end = write_end;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

BallastTransport *ballast_transport_new_hosted(BallastExchange exchange, gpointer host,
                                               gint64 deadline)
{
    BallastTransport *self = g_object_new(ballast_transport_get_type(), NULL);
    self->exchange = exchange;
    self->host = host;
    self->deadline = deadline;
    return self;
}

BallastTransport *ballast_transport_connect(const gchar *uris, gint64 deadline, GError **error)
{
    g_autoptr(BallastTransport) self = g_object_new(ballast_transport_get_type(), NULL);
    self->uris = g_strdup(uris);
    self->deadline = deadline;
    self->fd = ballast_socket_connect(uris, deadline, error);
    return self->fd >= 0 ? g_steal_pointer(&self) : NULL;
}
