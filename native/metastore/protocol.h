/* Thrift's binary protocol, with a reader that does not trust the reply.
 *
 * The generated code and thrift_protocol_skip() both read through this class, so its limits hold
 * for unknown fields too.
 */
#pragma once

#include "base/error.h"

#include <thrift/c_glib/protocol/thrift_binary_protocol.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ThriftBinaryProtocol, g_object_unref)
G_DECLARE_FINAL_TYPE(BallastProtocol, ballast_protocol, BALLAST, PROTOCOL, ThriftBinaryProtocol)

BallastProtocol *ballast_protocol_new(ThriftTransport *transport);

/* Call this before each Thrift call. It sets the type of the result, and how many elements all the
 * containers of the reply may hold together. */
void ballast_protocol_expect(BallastProtocol *self, ThriftType result, guint32 max_objects);

/* Whether the last reply held a result. The generated client takes a reply that has neither a
 * result nor an exception as a success. */
gboolean ballast_protocol_has_result(const BallastProtocol *self);

/* Sets `error` from the message of a metastore's exception, which may be NULL or very long. */
void ballast_protocol_set_failure(GError **error, BallastError code, const gchar *message);
