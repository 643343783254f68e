#include "tape.h"

#include <string.h>

#include "base/error.h"

/*
 * Finds the sequence number in a binary Thrift message. It follows a version word and the method's
 * name with its length.
 */
static guint8 *find_sequence(guint8 *message, gsize size)
{
    guint32 length = 0;
    if (size < 12)
        return NULL;
    memcpy(&length, message + 4, sizeof length);
    return GUINT32_FROM_BE(length) <= size - 12 ? message + 8 + GUINT32_FROM_BE(length) : NULL;
}

/*
 * Blots out the limit in a get_partition_names call. The call ends with that limit, an i16, and a
 * stop byte. -1 means "all".
 */
static void lift_most_names(guint8 *message, gsize size)
{
    static const gchar name[] = "get_partition_names";
    if (find_sequence(message, size) == message + 8 + strlen(name) &&
        memcmp(message + 8, name, strlen(name)) == 0)
        memset(message + size - 3, 0xff, 2);
}

/*
 * The key of a question on the tape. It leaves out what depends on the order of calls or on the
 * budget, so that a replay with other settings finds the same answers.
 */
static gchar *digest(BallastCall kind, GBytes *argument)
{
    if (kind == BALLAST_CALL_SAMPLE) {
        g_autoptr(json_object) question = ballast_json_parse(argument, "a question", NULL);
        return g_strdup_printf("%s-%.0f",
                               ballast_json_flag(question, "glance") ? "glance" : "sample",
                               ballast_json_number(question, "source"));
    }
    gsize size = g_bytes_get_size(argument);
    g_autofree guint8 *copy = g_memdup2(g_bytes_get_data(argument, NULL), size);
    guint8 *sequence = kind == BALLAST_CALL_METASTORE ? find_sequence(copy, size) : NULL;
    if (sequence) {
        memset(sequence, 0, 4);
        lift_most_names(copy, size);
    }
    g_autofree gchar *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, copy, size);
    return g_strdup_printf("%s-%.24s", sequence ? "metastore" : "evaluate", sum);
}

static GBytes *record(BallastTape *self, const gchar *key, BallastCall kind, GBytes *argument,
                      GError **error)
{
    g_autoptr(GError) cause = NULL;
    GBytes *reply = self->host->call(self->host->self, kind, argument, &cause);
    json_object *answer = ballast_json_add_object(self->answers, key);
    if (!reply) {
        ballast_json_set_text(answer, "error", cause->message);
        g_propagate_error(error, g_steal_pointer(&cause));
    } else if (kind == BALLAST_CALL_METASTORE) {
        g_autofree gchar *text =
            g_base64_encode(g_bytes_get_data(reply, NULL), g_bytes_get_size(reply));
        ballast_json_set_text(answer, "thrift", text);
    } else {
        json_object_object_add(answer, "json", ballast_json_parse(reply, "a reply", NULL));
    }
    return reply;
}

static GBytes *play(const BallastTape *self, const gchar *key, GBytes *argument, GError **error)
{
    json_object *answer = ballast_json_get(self->answers, key);
    const gchar *thrift = ballast_json_text(answer, "thrift", NULL);
    const gchar *failure = ballast_json_text(answer, "error", NULL);
    if (ballast_json_get(answer, "json"))
        return ballast_json_print(ballast_json_get(answer, "json"));
    if (!thrift) {
        g_set_error_literal(error, BALLAST_ERROR,
                            failure ? BALLAST_ERROR_FAILED : BALLAST_ERROR_NOT_FOUND,
                            failure ? failure : "the saved request does not hold this evidence");
        return NULL;
    }
    gsize size = 0;
    guint8 *reply = g_base64_decode(thrift, &size);
    guint8 *answered = find_sequence(reply, size);
    const guint8 *asked =
        find_sequence((guint8 *)g_bytes_get_data(argument, NULL), g_bytes_get_size(argument));
    if (answered && asked)
        memcpy(answered, asked, 4);
    return g_bytes_new_take(reply, size);
}

static GBytes *call(gpointer data, BallastCall kind, GBytes *argument, GError **error)
{
    BallastTape *self = data;
    g_autofree gchar *key = digest(kind, argument);
    /*
     * A question that failed or was refused is asked again, since it may now succeed. A refused
     * glance is not worth that.
     */
    json_object *answer = ballast_json_get(self->answers, key);
    gboolean known = answer && !ballast_json_get(answer, "error") &&
                     (!ballast_json_get(ballast_json_get(answer, "json"), "refusal") ||
                      g_str_has_prefix(key, "glance"));
    return self->host && !known ? record(self, key, kind, argument, error)
                                : play(self, key, argument, error);
}

BallastHost ballast_tape_host(BallastTape *self)
{
    return (BallastHost){call, self};
}
