/* A metastore that answers from a script, and a sample of each call that the client makes. */
#pragma once

#include "base/error.h"
#include "metastore/limits.h"
#include "metastore/metastore.h"
#include "suite.h"
#include "wire.h"

#define NO_DEADLINE G_MAXINT64

/* Where a message's header keeps its kind and the first letter of its method. */
enum { AT_KIND = 3, AT_METHOD = 8 };
enum { KIND_CALL = 1, KIND_REPLY = 2, KIND_EXCEPTION = 3 };

typedef struct {
    BallastMetastore *client;
    GPtrArray *bodies;  /* GByteArray, one for each call; the last serves all further calls */
    GPtrArray *calls;   /* GBytes, as received */
    GPtrArray *replies; /* GBytes, as sent */
    void (*tamper)(GByteArray *reply, gsize header_size);
} Fake;

/* The formats give a body in the notation of wire.h. */
Fake *fake_new(const gchar *format, ...) G_GNUC_PRINTF(1, 2);
void fake_then(Fake *self, const gchar *format, ...) G_GNUC_PRINTF(2, 3);
void fake_free(Fake *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fake, fake_free)

GBytes *fake_exchange(gpointer fake, GBytes *call, GError **error);

void fake_assert_call(const Fake *self, guint index, const gchar *method, const gchar *arguments);

typedef enum { TABLE, NAMES, PARTITIONS, TABLE_STATS, PARTITION_STATS, QUESTIONS } Question;

typedef struct {
    const gchar *method;
    const gchar *arguments;
    const gchar *reply;
    gint missing_id; /* of the exception for "no such table" */
    gint failed_id;
} Sample;

extern const Sample SAMPLES[QUESTIONS];

/* Makes the call of SAMPLES[question], and drops the result. */
gboolean ask(BallastMetastore *client, Question question, GError **error);

/* p=0, p=1 and so on. */
GPtrArray *names_new(guint count);

void assert_error(const GError *error, BallastError code, const gchar *words);
void assert_answered(BallastMetastore *client, Question question);
void assert_refused(BallastMetastore *client, Question question, BallastError code,
                    const gchar *words);
