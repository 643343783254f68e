/* The socket transport, against servers on loopback that replay what a fake has answered. */
#include "fake.h"

#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

/* For servers that never finish: no outcome depends on how long this is. */
static const gint64 PATIENCE = 200 * G_TIME_SPAN_MILLISECOND;

typedef struct Server Server;
typedef void (*Serve)(Server *server, int fd);

struct Server {
    int listener;
    guint port;
    gchar *uri;
    GThread *thread;
    Serve serve;
    const Fake *script;
    guint connections; /* that have ended */
};

/* A port that is ours and refuses connections, or NULL if the machine lacks the address. */
static Server *server_new(const gchar *host)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICHOST};
    struct addrinfo *address = NULL;
    ck_assert_int_eq(getaddrinfo(host, "0", &hints, &address), 0);
    int fd = socket(address->ai_family, SOCK_STREAM, 0);
    gboolean bound = fd >= 0 && bind(fd, address->ai_addr, address->ai_addrlen) == 0 &&
                     getsockname(fd, address->ai_addr, &address->ai_addrlen) == 0;
    /* Both families keep the port in the same place. */
    guint port = g_ntohs(((struct sockaddr_in *)address->ai_addr)->sin_port);
    freeaddrinfo(address);
    if (!bound)
        return NULL;
    Server *self = g_new(Server, 1);
    *self = (Server){.listener = fd, .port = port};
    self->uri = g_uri_join(G_URI_FLAGS_NONE, "thrift", NULL, host, (gint)port, "", NULL, NULL);
    return self;
}

static gpointer server_run(gpointer data)
{
    Server *self = data;
    for (int fd; (fd = accept(self->listener, NULL, NULL)) >= 0; self->connections++) {
        self->serve(self, fd);
        close(fd);
    }
    return NULL;
}

static void server_start(Server *self, Serve serve, const Fake *script)
{
    self->serve = serve;
    self->script = script;
    ck_assert_int_eq(listen(self->listener, 8), 0);
    self->thread = g_thread_new("server", server_run, self);
}

static void server_free(Server *self)
{
    shutdown(self->listener, SHUT_RDWR);
    if (self->thread != NULL)
        g_thread_join(self->thread);
    close(self->listener);
    g_free(self->uri);
    g_free(self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

static gboolean hear(const Server *server, int fd, guint call)
{
    gsize size = 0;
    const guint8 *expected = g_bytes_get_data(server->script->calls->pdata[call], &size);
    g_autofree guint8 *heard = g_malloc(size);
    return recv(fd, heard, size, MSG_WAITALL) == (gssize)size && memcmp(heard, expected, size) == 0;
}

/* Sends the part of a reply that starts at `from` and has at most `most` bytes. */
static gboolean say(const Server *server, int fd, guint reply, gsize from, gsize most)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(server->script->replies->pdata[reply], &size);
    return from < size && send(fd, data + from, MIN(most, size - from), MSG_NOSIGNAL) >= 0;
}

static void answer(Server *server, int fd)
{
    for (guint i = 0; i < server->script->calls->len && hear(server, fd, i); i++)
        say(server, fd, i, 0, G_MAXSIZE);
}

static void answer_once_per_connection(Server *server, int fd)
{
    if (hear(server, fd, server->connections))
        say(server, fd, server->connections, 0, G_MAXSIZE);
}

static void cut_one_byte_later_each_time(Server *server, int fd)
{
    if (hear(server, fd, 0))
        say(server, fd, 0, 0, server->connections);
}

static void stay_silent(Server *server G_GNUC_UNUSED, int fd)
{
    for (gchar byte; recv(fd, &byte, 1, 0) > 0;)
        continue;
}

static void drip(Server *server, int fd)
{
    if (hear(server, fd, 0))
        for (gsize at = 0; say(server, fd, 0, at, 1); at++)
            g_usleep(G_TIME_SPAN_MILLISECOND);
}

static void hang_up(Server *server G_GNUC_UNUSED, int fd)
{
    shutdown(fd, SHUT_RDWR);
}

static Fake *script_new(Question question, const gchar *body)
{
    Fake *script = fake_new("%s", body);
    assert_answered(script->client, question);
    return script;
}

static BallastMetastore *client_new(const gchar *uri)
{
    g_autoptr(GError) error = NULL;
    BallastMetastore *client = ballast_metastore_connect(uri, NO_DEADLINE, &error);
    ck_assert_msg(client != NULL, "%s", error->message);
    return client;
}

START_TEST(one_connection_carries_every_call_over_ipv4_and_ipv6)
{
    g_autoptr(Fake) script = script_new(TABLE, SAMPLES[TABLE].reply);
    for (Question question = NAMES; question < QUESTIONS; question++) {
        fake_then(script, "%s", SAMPLES[question].reply);
        assert_answered(script->client, question);
    }
    g_autoptr(Server) server = server_new(_i == 0 ? "127.0.0.1" : "::1");
    if (_i == 1 && server == NULL) {
        g_message("IPv6 is not tested: this machine has no ::1");
        return;
    }
    server_start(server, answer, script);
    g_autoptr(BallastMetastore) client = client_new(server->uri);
    for (Question question = 0; question < QUESTIONS; question++)
        assert_answered(client, question);
}
END_TEST

START_TEST(a_reply_may_span_many_reads)
{
    g_autoptr(Fake) script = script_new(NAMES, "{0:[50000*'p=Zürich']}");
    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, answer, script);
    g_autoptr(BallastMetastore) client = client_new(server->uri);
    g_autoptr(GPtrArray) names = ballast_metastore_get_partition_names(client, "db", "t", NULL);
    guint intact = 0;
    for (guint i = 0; i < names->len; i++)
        intact += g_str_equal(names->pdata[i], "p=Zürich");
    ck_assert_uint_eq(intact, 50000);
}
END_TEST

START_TEST(a_reply_may_come_byte_by_byte)
{
    g_autoptr(Fake) script = script_new(NAMES, SAMPLES[NAMES].reply);
    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, drip, script);
    g_autoptr(BallastMetastore) client = client_new(server->uri);
    assert_answered(client, NAMES);
}
END_TEST

START_TEST(a_connection_closed_at_any_offset_is_a_failure)
{
    g_autoptr(Fake) script = script_new(TABLE, SAMPLES[TABLE].reply);
    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, cut_one_byte_later_each_time, script);
    for (gsize size = 0; size < g_bytes_get_size(script->replies->pdata[0]); size++) {
        g_autoptr(BallastMetastore) client = client_new(server->uri);
        assert_refused(client, TABLE, BALLAST_ERROR_FAILED, "connection to the metastore failed");
    }
}
END_TEST

/* The drip would last over 15 minutes, and never pauses for as long as the deadline. */
START_TEST(a_silent_or_dripping_server_meets_the_deadline)
{
    g_autoptr(Fake) script = script_new(NAMES, "{0:[#1000000]}");
    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, _i == 0 ? stay_silent : drip, script);
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastMetastore) client =
        ballast_metastore_connect(server->uri, g_get_monotonic_time() + PATIENCE, &error);
    ck_assert(client == NULL || !ask(client, NAMES, &error));
    assert_error(error, BALLAST_ERROR_TIMEOUT, "time");
}
END_TEST

/* Larger than the kernel's buffers, so that sending has to wait for the server. */
static void send_huge_call(const gchar *uri, gint64 deadline, GError **error)
{
    g_autofree gchar *name = g_strnfill(32 << 20, 'a');
    g_autoptr(BallastMetastore) client = ballast_metastore_connect(uri, deadline, error);
    ck_assert(client == NULL || ballast_metastore_get_table(client, "db", name, error) == NULL);
}

START_TEST(a_server_that_does_not_read_meets_the_deadline)
{
    g_autoptr(Server) server = server_new("127.0.0.1");
    ck_assert_int_eq(listen(server->listener, 1), 0);
    g_autoptr(GError) error = NULL;
    send_huge_call(server->uri, g_get_monotonic_time() + 3 * PATIENCE, &error);
    assert_error(error, BALLAST_ERROR_TIMEOUT, "time");
}
END_TEST

START_TEST(a_server_that_hangs_up_during_a_call_raises_no_signal)
{
    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, hang_up, NULL);
    g_autoptr(GError) error = NULL;
    send_huge_call(server->uri, NO_DEADLINE, &error);
    assert_error(error, BALLAST_ERROR_FAILED, "connection to the metastore failed");
}
END_TEST

START_TEST(after_a_refused_reply_the_client_connects_anew)
{
    g_autoptr(Fake) script = fake_new("{0:[%d*'p']}", BALLAST_METASTORE_MAX_PARTITIONS + 1);
    fake_then(script, "%s", SAMPLES[TABLE].reply);
    assert_refused(script->client, NAMES, BALLAST_ERROR_LIMIT, "more than");
    assert_answered(script->client, TABLE);

    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, answer_once_per_connection, script);
    g_autoptr(BallastMetastore) client = client_new(server->uri);
    assert_refused(client, NAMES, BALLAST_ERROR_LIMIT, "more than");
    assert_answered(client, TABLE);
}
END_TEST

START_TEST(a_closed_port_is_a_failure_that_names_it)
{
    g_autoptr(Server) closed = server_new("127.0.0.1");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(ballast_metastore_connect(closed->uri, NO_DEADLINE, &error));
    assert_error(error, BALLAST_ERROR_FAILED, closed->uri);
}
END_TEST

START_TEST(the_first_uri_that_answers_is_used)
{
    g_autoptr(Fake) script = script_new(TABLE, SAMPLES[TABLE].reply);
    g_autoptr(Server) closed = server_new("127.0.0.1");
    g_autoptr(Server) server = server_new("127.0.0.1");
    server_start(server, answer, script);
    g_autofree gchar *uris = g_strdup_printf("%s,junk,, %s", closed->uri, server->uri);
    g_autoptr(BallastMetastore) client = client_new(uris);
    assert_answered(client, TABLE);
}
END_TEST

START_TEST(a_uri_needs_the_scheme_a_host_and_a_port)
{
    g_autoptr(Server) closed = server_new("127.0.0.1");
    g_autofree gchar *no_scheme = g_strdup_printf("127.0.0.1:%u", closed->port);
    g_autofree gchar *http = g_strdup_printf("http://127.0.0.1:%u", closed->port);
    g_autofree gchar *no_host = g_strdup_printf("thrift://:%u", closed->port);
    const gchar *uris[] = {"", " , ", "thrift:", "thrift://127.0.0.1", no_scheme, http, no_host};
    for (guint i = 0; i < G_N_ELEMENTS(uris); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(ballast_metastore_connect(uris[i], NO_DEADLINE, &error));
        assert_error(error, BALLAST_ERROR_INVALID, i < 2 ? "empty" : "thrift://host:port");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_connection_carries_every_call_over_ipv4_and_ipv6, 0, 2);
    tcase_add_test(tests, a_reply_may_span_many_reads);
    tcase_add_test(tests, a_reply_may_come_byte_by_byte);
    tcase_add_test(tests, a_connection_closed_at_any_offset_is_a_failure);
    tcase_add_loop_test(tests, a_silent_or_dripping_server_meets_the_deadline, 0, 2);
    tcase_add_test(tests, a_server_that_does_not_read_meets_the_deadline);
    tcase_add_test(tests, a_server_that_hangs_up_during_a_call_raises_no_signal);
    tcase_add_test(tests, after_a_refused_reply_the_client_connects_anew);
    tcase_add_test(tests, a_closed_port_is_a_failure_that_names_it);
    tcase_add_test(tests, the_first_uri_that_answers_is_used);
    tcase_add_test(tests, a_uri_needs_the_scheme_a_host_and_a_port);
}
