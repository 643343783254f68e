#include "cli/connection.h"

#include "cli/command.h"

gboolean ballast_address_check(BallastAddress *self, GError **error)
{
    if (!self->uri == !self->conf)
        return ballast_misuse(error, "expected --metastore thrift://HOST:PORT, or else --conf DIR");
    g_autofree gchar *site =
        self->conf ? g_build_filename(self->conf, "hive-site.xml", NULL) : NULL;
    if (site && !g_file_test(site, G_FILE_TEST_IS_REGULAR))
        return ballast_misuse(error, "--conf=%s: there is no hive-site.xml in it", self->conf);
    if (self->uri && !g_str_has_prefix(g_strstrip(self->uri), "thrift://"))
        return ballast_misuse(error, "--metastore=%s: use thrift://HOST:PORT", self->uri);
    if (self->timeout <= 0)
        return ballast_misuse(error, "--timeout must be above 0");
    self->deadline = g_get_monotonic_time() + self->timeout * G_TIME_SPAN_SECOND;
    return TRUE;
}

gboolean ballast_connection_open(BallastConnection *self, const BallastAddress *address,
                                 GError **error)
{
    *self = (BallastConnection){0};
    if (address->uri)
        self->metastore = ballast_metastore_connect(address->uri, address->deadline, error);
    else
        self->relay = ballast_relay_start(address->conf, address->deadline, error);
    if (self->relay)
        self->metastore =
            ballast_metastore_new_hosted(ballast_relay_exchange, self->relay, address->deadline);
    return self->metastore != NULL;
}

void ballast_connection_clear(BallastConnection *self)
{
    g_clear_pointer(&self->metastore, ballast_metastore_free);
    g_clear_pointer(&self->relay, ballast_relay_free);
}
