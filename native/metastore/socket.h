/* TCP that never waits past a deadline (in g_get_monotonic_time() units) and raises no signal. */
#pragma once

#include <glib.h>

/* Connects to the first that answers of `uris`, a comma-separated list of thrift://host:port.
 * Returns a descriptor for the caller to close, or -1. */
int ballast_socket_connect(const gchar *uris, gint64 deadline, GError **error);

gboolean ballast_socket_send(int fd, const guint8 *data, gsize size, gint64 deadline,
                             GError **error);

/* Returns how many bytes came, or 0 with an error. */
gsize ballast_socket_receive(int fd, guint8 *buffer, gsize size, gint64 deadline, GError **error);
