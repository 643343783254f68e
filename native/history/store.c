#include "store.h"

#include "keys.h"
#include "stored.h"

/* A statement keeps its latest runs, and a few older ones of each plan. */
#define LATEST_RUNS 20
#define RUNS_OF_PLAN 3
#define MOST_RUNS 40
/* The cluster keeps its latest runs too, but only a few of any one statement and plan. */
#define MOST_CLUSTER_RUNS 48
#define CLUSTER_RUNS_OF_PLAN 2
/* A file that does not parse may be one that another server is still writing. */
#define ABANDONED_MILLIS 3600e3

static gint oldest_first(gconstpointer left, gconstpointer right)
{
    json_object *a = *(json_object *const *)left;
    json_object *b = *(json_object *const *)right;
    gdouble gap = ballast_json_number(a, "time") - ballast_json_number(b, "time");
    return gap != 0 ? (gap > 0) - (gap < 0)
                    : g_strcmp0(ballast_json_text(a, "id", ""), ballast_json_text(b, "id", ""));
}

static void prune(BallastStore *self)
{
    gboolean cluster = g_str_equal(self->name, BALLAST_CLUSTER_NAME);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new(g_str_hash, g_str_equal);
    json_object *kept = json_object_new_array();
    json_object_array_sort(self->runs, oldest_first);
    for (guint i = ballast_json_length(self->runs), age = 0;
         i > 0 && ballast_json_length(kept) < (cluster ? MOST_CLUSTER_RUNS : MOST_RUNS); i--) {
        json_object *run = ballast_json_at(self->runs, i - 1);
        const gchar *id = ballast_json_text(run, "id", NULL);
        if (!id || !g_hash_table_add(ids, (gpointer)id))
            continue;
        g_autofree gchar *moves = ballast_run_name_moves(run);
        gchar *plan =
            g_strdup_printf("%s %s %d %d", ballast_json_text(run, "statement", ""), moves,
                            ballast_json_flag(run, "failed"), ballast_json_flag(run, "blameless"));
        guint later = GPOINTER_TO_UINT(g_hash_table_lookup(counts, plan));
        g_hash_table_insert(counts, plan, GUINT_TO_POINTER(later + 1)); // NOLINT(*-int-to-ptr)
        ballast_keys_trim(run, age);
        if (cluster ? later < CLUSTER_RUNS_OF_PLAN : age < LATEST_RUNS || later < RUNS_OF_PLAN)
            json_object_array_add(kept, json_object_get(run));
        age++;
    }
    json_object_array_sort(kept, oldest_first);
    json_object_put(self->runs);
    self->runs = kept;
}

static void merge(BallastStore *self, json_object *file)
{
    g_autoptr(json_object) contents = json_tokener_parse(ballast_json_text(file, "text", ""));
    gdouble version = ballast_json_number(contents, "version");
    if (version == BALLAST_HISTORY_VERSION)
        ballast_json_append_all(self->runs, ballast_json_get(contents, "runs"));
    if (version == BALLAST_HISTORY_VERSION || (version == 0 && ballast_json_get(file, "text") &&
                                               ballast_json_number(file, "age") > ABANDONED_MILLIS))
        ballast_json_append_text(self->spent, ballast_json_text(file, "name", ""));
}

static json_object *ask(const BallastStore *self, BallastCall kind, json_object *question,
                        GError **error)
{
    ballast_json_set_text(question, "name", self->name);
    g_autoptr(GBytes) argument = ballast_json_print(question);
    g_autoptr(GBytes) reply = self->host->call(self->host->self, kind, argument, error);
    return reply ? ballast_json_parse(reply, "the history", error) : NULL;
}

void ballast_store_open(BallastStore *self, const BallastHost *host, const gchar *name)
{
    *self = (BallastStore){host, name, json_object_new_array(), json_object_new_array()};
    g_autoptr(json_object) question = json_object_new_object();
    g_autoptr(json_object) reply = ask(self, BALLAST_CALL_RECALL, question, NULL);
    BALLAST_EACH (file, ballast_json_get(reply, "files"))
        merge(self, file);
    prune(self);
}

void ballast_store_clear(BallastStore *self)
{
    json_object_put(self->runs);
    json_object_put(self->spent);
}

void ballast_store_add(BallastStore *self, json_object *run)
{
    json_object *last = ballast_json_at(self->runs, ballast_json_length(self->runs) - 1);
    /* Another server's clock may be ahead. */
    ballast_json_set_count(
        run, "time", MAX((gdouble)g_get_real_time() / 1000, ballast_json_number(last, "time") + 1));
    ballast_json_set_count(run, "number",
                           ballast_json_number(last, "number") +
                               !ballast_json_is(last, "id", ballast_json_text(run, "id", "")));
    json_object_array_add(self->runs, json_object_get(run));
    prune(self);
}

gboolean ballast_store_save(const BallastStore *self, GError **error)
{
    g_autoptr(json_object) contents = json_object_new_object();
    ballast_json_set_count(contents, "version", BALLAST_HISTORY_VERSION);
    ballast_json_share(contents, "runs", self->runs);
    g_autoptr(json_object) question = json_object_new_object();
    ballast_json_set_text(question, "text",
                          json_object_to_json_string_ext(contents, JSON_C_TO_STRING_PLAIN));
    ballast_json_share(question, "replaces", self->spent);
    g_autoptr(json_object) reply = ask(self, BALLAST_CALL_REMEMBER, question, error);
    return reply != NULL;
}
