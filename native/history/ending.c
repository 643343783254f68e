#include "ending.h"

#include <math.h>

#include "result.h"

#define MERGE_VERTEX "File Merge"

static void clear_insert(gpointer data)
{
    BallastEndedInsert *insert = data;
    g_array_unref(insert->written);
    g_clear_pointer(&insert->load.keys, g_array_unref);
}

BallastEnding ballast_ending_new(void)
{
    BallastEnding self = {.inserts = g_array_new(FALSE, FALSE, sizeof(BallastEndedInsert)),
                          .vertices = g_array_new(FALSE, FALSE, sizeof(BallastVertexTime))};
    g_array_set_clear_func(self.inserts, clear_insert);
    return self;
}

void ballast_ending_clear(BallastEnding *self)
{
    g_array_unref(self->inserts);
    g_array_unref(self->vertices);
}

typedef struct {
    gdouble start, end;
} Period;

/*
 * From the start of the first vertex whose name has this prefix, to the end of the last. Both are 0
 * if there is none.
 */
static Period find_period(const BallastEnding *self, const gchar *prefix)
{
    Period period = {G_MAXDOUBLE, 0};
    for (guint i = 0; i < self->vertices->len; i++) {
        const BallastVertexTime *vertex = &g_array_index(self->vertices, BallastVertexTime, i);
        if (g_str_has_prefix(vertex->name, prefix))
            period = (Period){MIN(period.start, vertex->start),
                              MAX(period.end, vertex->start + vertex->seconds)};
    }
    return (Period){MIN(period.start, period.end), period.end};
}

/*
 * The sum of one measured figure over the inserts into `table`, or over all inserts if that is
 * NULL.
 */
static gdouble add_up(const BallastEnding *self, BallastResultFigure figure, const gchar *table)
{
    gdouble sum = 0;
    for (guint i = 0; i < self->inserts->len; i++) {
        const BallastEndedInsert *insert = ballast_ending_insert(self, i);
        if (!table || g_str_equal(insert->table, table))
            sum += fmax(insert->result.actual[figure], 0);
    }
    return sum;
}

/*
 * Whether the insert might have failed, had its limits not been raised because of an earlier run.
 * Hive does not tell a hook the written partitions of every table, so a count of 0 does not prove
 * that they were few.
 */
static gboolean needed_its_room(const BallastEndedInsert *insert)
{
    gdouble partitions = fmax(insert->result.actual[BALLAST_FIGURE_PARTITIONS], 0);
    return insert->watch.roomy && (partitions == 0 || partitions > insert->watch.capacity);
}

static void complete_insert(BallastEnding *self, BallastEndedInsert *insert)
{
    BallastRun *run = &self->run;
    run->outgrew |= needed_its_room(insert);
    for (guint i = 0; i < insert->written->len; i++)
        run->files += g_array_index(insert->written, BallastWrittenPartition, i).files;
    if (!insert->watch.remembered)
        return;
    insert->load = ballast_load_measure(insert->written, insert->watch.keys,
                                        add_up(self, BALLAST_FIGURE_ROWS, insert->table));
    const GArray *keys = insert->load.keys;
    if (insert->watch.load == 0 && keys && keys->len > 0)
        run->hottest = g_array_index(keys, BallastPastKey, 0).rows / MAX(insert->load.rows, 1);
}

void ballast_ending_complete(BallastEnding *self)
{
    BallastRun *run = &self->run;
    /* After a surprise, the next run gets a trial compilation again. */
    if (run->failed || ballast_result_find_contradictions(&ballast_ending_insert(self, 0)->result))
        run->settled = 0;
    if (run->failed) {
        run->outgrew = self->overflowed;
        run->blameless = self->users_fault;
        run->control &= !self->users_fault; /* the control run is still to be made */
        return;
    }
    Period job = find_period(self, "");
    run->job_seconds = job.end > 0 ? job.end - job.start : run->seconds;
    run->rows = add_up(self, BALLAST_FIGURE_ROWS, NULL);
    for (guint i = 0; i < self->inserts->len; i++)
        complete_insert(self, ballast_ending_insert(self, i));
    if (run->files == 0)
        run->files = add_up(self, BALLAST_FIGURE_FILES, NULL);
}

static void time_phase(BallastLesson *lesson, BallastPhase phase, gdouble seconds)
{
    lesson->measured[phase] = TRUE;
    lesson->seconds[phase] = seconds;
}

/* A reducer may start early, and then waits. So its time counts from the end of the mappers. */
gboolean ballast_ending_time_phases(const BallastEnding *self, BallastLesson *lesson)
{
    Period fed = find_period(self, "Map");
    gdouble written = fed.end;
    for (guint i = 0; i < self->vertices->len; i++) {
        const BallastVertexTime *vertex = &g_array_index(self->vertices, BallastVertexTime, i);
        if (g_strcmp0(vertex->name, self->writer) == 0)
            written = vertex->start + vertex->seconds;
    }
    gdouble merged = find_period(self, MERGE_VERTEX).end;
    time_phase(lesson, BALLAST_PHASE_FEED, fed.end - fed.start);
    time_phase(lesson, BALLAST_PHASE_WRITE, written - fed.end);
    if (merged > 0)
        time_phase(lesson, BALLAST_PHASE_MERGE, merged - written);
    time_phase(lesson, BALLAST_PHASE_REST, self->run.seconds - (MAX(merged, written) - fed.start));
    return fed.end > 0;
}
