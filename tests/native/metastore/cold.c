/* The first use of the client. Check forks for each test, so each starts with no type known. */
#include "fake.h"

#include <glib-object.h>
#include <pthread.h>

enum { THREADS = 16, STARTS = 30 };

/* Counts the calls that end as they should: a result, then an exception, for each question. */
static guint ask_everything(void)
{
    guint good = 0;
    for (Question question = 0; question < QUESTIONS; question++) {
        g_autoptr(Fake) fake = fake_new("%s", SAMPLES[question].reply);
        fake_then(fake, "{%d:{1:'gone'}}", SAMPLES[question].missing_id);
        g_autoptr(GError) error = NULL;
        good += ask(fake->client, question, NULL);
        good += !ask(fake->client, question, &error) && error->code == BALLAST_ERROR_NOT_FOUND;
    }
    return good;
}

static gpointer ask_with_the_others(gpointer barrier)
{
    pthread_barrier_wait(barrier);
    return GUINT_TO_POINTER(ask_everything());
}

START_TEST(sixteen_threads_start_at_once)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    GThread *threads[THREADS];
    for (guint i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("client", ask_with_the_others, &barrier);
    for (guint i = 0; i < THREADS; i++)
        ck_assert_int_eq(GPOINTER_TO_INT(g_thread_join(threads[i])), (gint64)2 * QUESTIONS);
    pthread_barrier_destroy(&barrier);
}
END_TEST

/* The race is rare, so this checks for its cause: a type that is registered on first use. */
START_TEST(the_first_client_registers_every_type)
{
    ck_assert_uint_eq(g_type_from_name("HmsTable"), G_TYPE_INVALID);
    fake_free(fake_new("{}"));
    guint serial = g_type_get_type_registration_serial();
    ck_assert_int_eq(ask_everything(), (gint64)2 * QUESTIONS);
    ck_assert_uint_eq(g_type_get_type_registration_serial(), serial);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_client_registers_every_type);
    tcase_add_loop_test(tests, sixteen_threads_start_at_once, 0, STARTS);
}
