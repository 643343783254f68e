#include "cli/table/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/java.h"
#include "metastore/limits.h"
#include "metastore/socket.h"

struct BallastRelay {
    GPid pid;
    int channel;
    gint64 deadline;
};

BallastRelay *ballast_relay_start(const gchar *conf, gint64 deadline, GError **error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        fcntl(ends[0], F_SETFL, O_NONBLOCK) != 0) {
        g_set_error_literal(error, G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
        return NULL;
    }
    BallastRelay self = {.channel = ends[0], .deadline = deadline};
    gboolean started = ballast_java_start(
        conf, (const gchar *const[]){"ballast.hive.TableCommand", NULL}, ends[1], &self.pid, error);
    close(ends[1]);
    if (!started)
        close(ends[0]);
    return started ? g_memdup2(&self, sizeof self) : NULL;
}

void ballast_relay_free(BallastRelay *self)
{
    close(self->channel);
    kill(self->pid, SIGTERM);
    ballast_java_wait(self->pid);
    g_free(self);
}

static gboolean receive(const BallastRelay *self, guint8 *buffer, gsize size, GError **error)
{
    for (gsize got = 0, more; got < size; got += more) {
        more =
            ballast_socket_receive(self->channel, buffer + got, size - got, self->deadline, error);
        if (more == 0)
            return FALSE;
    }
    return TRUE;
}

GBytes *ballast_relay_exchange(gpointer relay, GBytes *call, GError **error)
{
    const BallastRelay *self = relay;
    gsize size = g_bytes_get_size(call);
    guint32 length = GUINT32_TO_BE((guint32)size);
    if (!ballast_socket_send(self->channel, (const guint8 *)&length, sizeof length, self->deadline,
                             error) ||
        !ballast_socket_send(self->channel, g_bytes_get_data(call, NULL), size, self->deadline,
                             error) ||
        !receive(self, (guint8 *)&length, sizeof length, error))
        return NULL;
    size = GUINT32_FROM_BE(length);
    if (size > BALLAST_METASTORE_MAX_REPLY_BYTES) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT, "the reply is over 64 MB");
        return NULL;
    }
    g_autofree guint8 *reply = g_malloc(size);
    return receive(self, reply, size, error) ? g_bytes_new_take(g_steal_pointer(&reply), size)
                                             : NULL;
}
