/* How a command reaches the metastore: --metastore or --conf, and --timeout. */
#pragma once

#include "cli/table/relay.h"

typedef struct {
    gchar *uri; /* uri, conf and timeout are as the options set them */
    gchar *conf;
    gint timeout;
    gint64 deadline; /* set by ballast_address_check() */
} BallastAddress;

#define BALLAST_ADDRESS_INIT                                                                       \
    {                                                                                              \
        .timeout = 300                                                                             \
    }

/* The GOptionEntry items for those three options. */
// clang-format off
#define BALLAST_ADDRESS_OPTIONS(address) \
    {"metastore", 0, 0, G_OPTION_ARG_STRING, &(address).uri, \
     "thrift://HOST:PORT, or several with commas between", "URI"}, \
    {"conf", 0, 0, G_OPTION_ARG_FILENAME, &(address).conf, \
     "In place of that: Hive's conf folder, for a metastore with Kerberos or TLS", "DIR"}, \
    {"timeout", 0, 0, G_OPTION_ARG_INT, &(address).timeout, \
     "Give up after this long (default: 300)", "SECONDS"}
// clang-format on

/* Checks the options, and sets the deadline, counting from now. An error is in G_OPTION_ERROR. */
gboolean ballast_address_check(BallastAddress *self, GError **error);

typedef struct {
    BallastRelay *relay; /* with --conf, the Java process that carries the calls; or NULL */
    BallastMetastore *metastore;
} BallastConnection;

/* The caller must clear `self` even if this fails. */
gboolean ballast_connection_open(BallastConnection *self, const BallastAddress *address,
                                 GError **error);
void ballast_connection_clear(BallastConnection *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastConnection, ballast_connection_clear)
