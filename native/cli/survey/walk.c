#include "cli/survey/walk.h"

#include <string.h>

#include "base/error.h"
#include "cli/text.h"

#define CONNECTIONS 4
#define BATCH 25 /* tables in one call */

typedef struct {
    gchar *db;
    GPtrArray *names;
} Batch;

typedef struct {
    BallastWalk *walk;
    const BallastAddress *address;
    guint slots;
    GAsyncQueue *batches;
    GMutex lock; /* guards `walk` and the members below */
    guint done;
    GError *error; /* the first that ended a connection */
} Crew;

static void batch_free(Batch *self)
{
    g_free(self->db);
    g_ptr_array_unref(self->names);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)

static gboolean list_tables(Crew *self, BallastMetastore *metastore, const gchar *db,
                            GError **error)
{
    g_autoptr(GPtrArray) names = ballast_metastore_get_table_names(metastore, db, error);
    for (guint first = 0; names && first < names->len; first += BATCH) {
        Batch batch = {g_strdup(db), g_ptr_array_new_with_free_func(g_free)};
        for (guint i = first; i < MIN(first + BATCH, names->len); i++)
            g_ptr_array_add(batch.names, g_strdup(names->pdata[i]));
        self->walk->tables += batch.names->len;
        g_async_queue_push(self->batches, g_memdup2(&batch, sizeof batch));
    }
    return names != NULL;
}

/*
 * Checks that the wanted databases exist, since the metastore answers for an unknown one with an
 * empty list of tables.
 */
static gboolean list_databases(Crew *self, BallastMetastore *metastore, GStrv wanted,
                               GError **error)
{
    g_autoptr(GPtrArray) all = ballast_metastore_get_databases(metastore, error);
    for (GStrv db = wanted; all && *db; db++) {
        if (!g_ptr_array_find_with_equal_func(all, *db, g_str_equal, NULL)) {
            g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_NOT_FOUND, "there is no database %s",
                        *db);
            return FALSE;
        }
    }
    for (guint i = 0; all && i < all->len; i++) {
        if ((!*wanted || g_strv_contains((const gchar *const *)wanted, all->pdata[i])) &&
            !list_tables(self, metastore, all->pdata[i], error))
            return FALSE;
    }
    return all != NULL;
}

static GPtrArray *read_latest(BallastMetastore *metastore, const gchar *db, const gchar *table,
                              GError **error)
{
    g_autoptr(GPtrArray) names = ballast_metastore_get_partition_names(metastore, db, table, error);
    if (!names)
        return NULL;
    if (names->len <= BALLAST_SURVEYED_PARTITIONS)
        return ballast_metastore_get_all_partitions(metastore, db, table, names, error);
    g_ptr_array_remove_range(names, 0, names->len - BALLAST_SURVEYED_PARTITIONS);
    return ballast_metastore_get_partitions(metastore, db, table, names, error);
}

static void add_problem(Crew *self, const gchar *db, const gchar *table, const GError *error)
{
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
    g_autofree gchar *sentence = g_strdup_printf("%s.%s: %s", db, table, error->message);
    g_ptr_array_add(self->walk->problems, g_utf8_make_valid(sentence, -1));
}

static gboolean read_table(Crew *self, BallastMetastore *metastore, const gchar *db,
                           const BallastTable *table, GError **error)
{
    gboolean other = table->kind == BALLAST_TABLE_OTHER;
    gboolean partitioned = !other && *table->partition_keys;
    g_autoptr(GPtrArray) partitions =
        partitioned ? read_latest(metastore, db, table->name, error) : NULL;
    if (partitioned && !partitions)
        return FALSE;
    BallastProspect *prospect =
        other ? NULL : ballast_prospect_new(db, table, partitions, self->slots);
    g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
    if (prospect)
        g_ptr_array_add(self->walk->prospects, prospect);
    self->walk->others += other;
    self->walk->unsized += !other && !prospect;
    return TRUE;
}

/*
 * Notes that a table could not be read, and goes on. The failure may have left the connection
 * unusable, and it is then opened again.
 */
static gboolean recover(Crew *self, BallastConnection *connection, const gchar *db,
                        const gchar *table, GError **cause, GError **error)
{
    if (g_get_monotonic_time() >= self->address->deadline) {
        g_propagate_error(error, g_steal_pointer(cause));
        return FALSE;
    }
    if (table)
        add_problem(self, db, table, *cause);
    g_clear_error(cause);
    if (ballast_metastore_is_usable(connection->metastore))
        return TRUE;
    ballast_connection_clear(connection);
    return ballast_connection_open(connection, self->address, error);
}

/*
 * The metastore refuses a whole batch if the user may not see one of its tables. They are then read
 * one by one.
 */
static gboolean read_batch(Crew *self, BallastConnection *connection, const Batch *batch,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) tables =
        ballast_metastore_get_tables(connection->metastore, batch->db, batch->names, &cause);
    if (!tables && !recover(self, connection, batch->db, NULL, &cause, error))
        return FALSE;
    for (guint i = 0; i < (tables ? tables->len : batch->names->len); i++) {
        const gchar *name =
            tables ? ((BallastTable *)tables->pdata[i])->name : batch->names->pdata[i];
        g_autoptr(BallastTable) single =
            tables ? NULL
                   : ballast_metastore_get_table(connection->metastore, batch->db, name, &cause);
        const BallastTable *table = tables ? tables->pdata[i] : single;
        if ((!table || !read_table(self, connection->metastore, batch->db, table, &cause)) &&
            !recover(self, connection, batch->db, name, &cause, error))
            return FALSE;
    }
    return TRUE;
}

static void work(Crew *self, BallastConnection *connection)
{
    g_autoptr(GError) error = NULL;
    while (!error) {
        g_autoptr(Batch) batch = g_async_queue_try_pop(self->batches);
        if (!batch)
            return;
        read_batch(self, connection, batch, &error);
        g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&self->lock);
        if (self->walk->tables > BATCH && !error)
            ballast_text_progress(self->done, self->done + batch->names->len, self->walk->tables,
                                  "tables");
        self->done += batch->names->len;
        if (error && !self->error)
            self->error = g_error_copy(error);
    }
}

/* A thread that gets no connection leaves the work to the others. */
static gpointer help(gpointer crew)
{
    g_auto(BallastConnection) connection;
    if (ballast_connection_open(&connection, ((Crew *)crew)->address, NULL))
        work(crew, &connection);
    return NULL;
}

static gint largest_saving_first(gconstpointer left, gconstpointer right)
{
    const BallastProspect *a = *(BallastProspect *const *)left;
    const BallastProspect *b = *(BallastProspect *const *)right;
    return a->seconds != b->seconds ? (a->seconds < b->seconds) - (a->seconds > b->seconds)
                                    : strcmp(a->table, b->table);
}

gboolean ballast_walk(BallastWalk *self, const BallastAddress *address, GStrv databases,
                      guint slots, GError **error)
{
    *self = (BallastWalk){.prospects =
                              g_ptr_array_new_with_free_func((GDestroyNotify)ballast_prospect_free),
                          .problems = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GAsyncQueue) batches = g_async_queue_new_full((GDestroyNotify)batch_free);
    Crew crew = {self, address, slots, batches, .done = 0};
    g_auto(BallastConnection) connection;
    if (!ballast_connection_open(&connection, address, error) ||
        !list_databases(&crew, connection.metastore, databases, error))
        return FALSE;
    GThread *helpers[CONNECTIONS - 1];
    /* With --conf there is only one connection, since each would start a JVM. */
    guint count = address->uri ? MIN(G_N_ELEMENTS(helpers), self->tables / BATCH) : 0;
    for (guint i = 0; i < count; i++)
        helpers[i] = g_thread_new("survey", help, &crew);
    work(&crew, &connection);
    for (guint i = 0; i < count; i++)
        g_thread_join(helpers[i]);
    g_ptr_array_sort(self->prospects, largest_saving_first);
    if (crew.error)
        g_propagate_error(error, crew.error);
    return !crew.error;
}

void ballast_walk_clear(BallastWalk *self)
{
    g_ptr_array_unref(self->prospects);
    g_ptr_array_unref(self->problems);
}
