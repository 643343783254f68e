/* A buffered Thrift transport with a deadline, and a limit on the bytes of each reply. It works
 * over a socket, or is "hosted": the host carries each call and its reply.
 *
 * Thrift's own transports read unbuffered, and wait for ever on a server that sends a byte now and
 * then. */
#pragma once

#include "metastore/metastore.h"

#include <thrift/c_glib/transport/thrift_transport.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThriftTransport, g_object_unref)
G_DECLARE_FINAL_TYPE(BallastTransport, ballast_transport, BALLAST, TRANSPORT, ThriftTransport)

BallastTransport *ballast_transport_new_hosted(BallastExchange exchange, gpointer host,
                                               gint64 deadline);
BallastTransport *ballast_transport_connect(const gchar *uris, gint64 deadline, GError **error);

/* Gives up on a call. The rest of its reply may still come, so the next call connects anew. */
void ballast_transport_abandon(BallastTransport *self);
