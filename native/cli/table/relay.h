/* A metastore that is reached through Hive's own client, in a JVM that ends with the relay. */
#pragma once

#include "metastore/metastore.h"

typedef struct BallastRelay BallastRelay;

/* `conf` is the folder of hive-site.xml. */
BallastRelay *ballast_relay_start(const gchar *conf, gint64 deadline, GError **error);
void ballast_relay_free(BallastRelay *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastRelay, ballast_relay_free)

/* A BallastExchange, whose host is the relay. */
GBytes *ballast_relay_exchange(gpointer relay, GBytes *call, GError **error);
