#include "metastore/socket.h"

#include "base/error.h"

#include <errno.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

static gboolean fail(int number, GError **error)
{
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_FAILED,
                "the connection to the metastore failed: %s", g_strerror(number));
    return FALSE;
}

static gint64 time_left(gint64 deadline)
{
    gint64 now = g_get_monotonic_time();
    return deadline > now ? deadline - now : 0;
}

/* The deadline for the first of `tries` attempts: an equal share of the time that is left, so that
 * a silent host leaves time for the others. */
static gint64 share(gint64 deadline, guint tries)
{
    return deadline - time_left(deadline) / tries * (tries - 1);
}

static gboolean wait_for(int fd, short events, gint64 deadline, GError **error)
{
    for (gint64 left; (left = time_left(deadline)) > 0;) {
        struct pollfd watched = {.fd = fd, .events = events};
        int ready = poll(&watched, 1, (int)MIN(left / 1000 + 1, G_MAXINT));
        if (ready > 0)
            return TRUE;
        if (ready < 0 && errno != EINTR)
            return fail(errno, error);
    }
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_TIMEOUT,
                "the metastore did not answer in time");
    return FALSE;
}

/* getaddrinfo() takes no deadline, so it runs in a thread that can be left behind. */
typedef struct {
    gchar *host;
    gchar *port;
    GAsyncQueue *done;
    int status;
    struct addrinfo *addresses;
} Lookup;

static void lookup_clear(gpointer data)
{
    Lookup *lookup = data;
    g_free(lookup->host);
    g_free(lookup->port);
    g_async_queue_unref(lookup->done);
    g_clear_pointer(&lookup->addresses, freeaddrinfo);
}

static void lookup_release(Lookup *lookup)
{
    g_atomic_rc_box_release_full(lookup, lookup_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookup, lookup_release)

static gpointer lookup_run(gpointer data)
{
    g_autoptr(Lookup) lookup = data;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    lookup->status = getaddrinfo(lookup->host, lookup->port, &hints, &lookup->addresses);
    g_async_queue_push(lookup->done, lookup);
    return NULL;
}

static Lookup *resolve(const gchar *host, gint port, gint64 deadline, GError **error)
{
    g_autoptr(Lookup) lookup = g_atomic_rc_box_new0(Lookup);
    lookup->host = g_strdup(host);
    lookup->port = g_strdup_printf("%d", port);
    lookup->done = g_async_queue_new();

    g_autoptr(GThread) thread =
        g_thread_try_new("ballast-lookup", lookup_run, g_atomic_rc_box_acquire(lookup), NULL);
    if (thread == NULL) {
        lookup_release(lookup);
        fail(EAGAIN, error);
        return NULL;
    }
    guint64 patience = MIN(time_left(deadline), G_TIME_SPAN_DAY);
    if (g_async_queue_timeout_pop(lookup->done, patience) == NULL) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_TIMEOUT, "no address was found in time");
        return NULL;
    }
    g_thread_join(g_steal_pointer(&thread));
    if (lookup->status != 0) {
        g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_FAILED,
                            gai_strerror(lookup->status));
        return NULL;
    }
    return g_steal_pointer(&lookup);
}

static gboolean establish(int fd, const struct addrinfo *address, gint64 deadline, GError **error)
{
    if (connect(fd, address->ai_addr, address->ai_addrlen) < 0 && errno != EINPROGRESS &&
        errno != EINTR)
        return fail(errno, error);
    if (!wait_for(fd, POLLOUT, deadline, error))
        return FALSE;

    int status = 0;
    socklen_t size = sizeof status;
    if (getsockopt(fd, SOL_SOCKET, SO_ERROR, &status, &size) < 0)
        return fail(errno, error);
    return status == 0 || fail(status, error);
}

static int connect_address(const struct addrinfo *address, gint64 deadline, GError **error)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0) {
        fail(errno, error);
        return -1;
    }
    if (!establish(fd, address, deadline, error)) {
        close(fd);
        return -1;
    }
    return fd;
}

static int connect_uri(const gchar *uri, gint64 deadline, GError **error)
{
    g_autofree gchar *scheme = NULL;
    g_autofree gchar *host = NULL;
    gint port = 0;
    if (!g_uri_split_network(uri, G_URI_FLAGS_NONE, &scheme, &host, &port, NULL) ||
        g_ascii_strcasecmp(scheme, "thrift") != 0 || *host == '\0' || port <= 0) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "expected thrift://host:port");
        return -1;
    }
    g_autoptr(Lookup) lookup = resolve(host, port, deadline, error);
    if (lookup == NULL)
        return -1;

    const struct addrinfo *address = lookup->addresses;
    for (; address->ai_next != NULL; address = address->ai_next) {
        int fd = connect_address(address, share(deadline, 2), NULL);
        if (fd >= 0)
            return fd;
    }
    return connect_address(address, deadline, error);
}

int ballast_socket_connect(const gchar *uris, gint64 deadline, GError **error)
{
    g_auto(GStrv) list = g_strsplit(uris, ",", -1);
    g_autoptr(GError) last =
        g_error_new(BALLAST_ERROR, BALLAST_ERROR_INVALID, "the metastore's URI is empty");
    guint count = g_strv_length(list);
    for (guint i = 0; i < count; i++) {
        const gchar *uri = g_strstrip(list[i]);
        if (*uri == '\0')
            continue;
        g_clear_error(&last);
        int fd = connect_uri(uri, share(deadline, count - i), &last);
        if (fd >= 0)
            return fd;
        g_prefix_error(&last, "%s: ", uri);
    }
    g_propagate_error(error, g_steal_pointer(&last));
    return -1;
}

gboolean ballast_socket_send(int fd, const guint8 *data, gsize size, gint64 deadline,
                             GError **error)
{
    for (gsize done = 0; done < size;) {
        if (!wait_for(fd, POLLOUT, deadline, error))
            return FALSE;
        gssize sent = send(fd, data + done, size - done, MSG_NOSIGNAL);
        if (sent >= 0)
            done += sent;
        else if (errno != EAGAIN && errno != EINTR)
            return fail(errno, error);
    }
    return TRUE;
}

gsize ballast_socket_receive(int fd, guint8 *buffer, gsize size, gint64 deadline, GError **error)
{
    while (wait_for(fd, POLLIN, deadline, error)) {
        gssize received = recv(fd, buffer, size, 0);
        if (received > 0)
            return received;
        if (received == 0 || (errno != EAGAIN && errno != EINTR)) {
            fail(received == 0 ? ECONNRESET : errno, error);
            break;
        }
    }
    return 0;
}
