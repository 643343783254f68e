/* Times the kernel on spans like those of the workload `days`: 17 columns, in 365 partitions. It
 * also sorts them by a time within each, as for a bucket. */
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "kernel/block.h"
#include "kernel/summary.h"

#define BATCH 1024
#define ROWS ((size_t)96 * BATCH)
#define COLUMNS 17
#define TEXTS 4
#define TEXT_BYTES 12
#define CELLS 365
#define KEY_BYTES 16
#define ROUNDS 9

typedef struct {
    int64_t numbers[BATCH];
    int64_t codes[BATCH]; /* so few that their sketches stay sparse */
    uint8_t text[BATCH * TEXT_BYTES];
    int32_t starts[BATCH];
    int32_t lengths[BATCH];
    int32_t places[BATCH];
    int32_t groups[BATCH];
    KernelSpan span;
    KernelEntry *entries;
    uint8_t kinds[COLUMNS];
    KernelSummary summaries[COLUMNS][CELLS];
    KernelPages pages[COLUMNS];
} Scene;

static KernelColumn get_column(const Scene *scene, size_t place)
{
    return (KernelColumn){scene->kinds[place],
                          .capacity = BATCH,
                          .values = place < TEXTS ? (const void *)scene->text
                                    : place % 3   ? scene->numbers
                                                  : scene->codes,
                          .text_size = sizeof scene->text,
                          .starts = scene->starts,
                          .lengths = scene->lengths,
                          .places = scene->places,
                          .rows = BATCH};
}

static void fill(Scene *scene, GRand *random)
{
    for (int32_t i = 0; i < BATCH; i++) {
        scene->numbers[i] = g_rand_int(random);
        scene->codes[i] = g_rand_int_range(random, 0, 100);
        scene->starts[i] = i * TEXT_BYTES;
        scene->lengths[i] = g_rand_int_range(random, 4, TEXT_BYTES + 1);
        scene->places[i] = i;
        scene->groups[i] = g_rand_int_range(random, 0, CELLS);
    }
    for (size_t i = 0; i < sizeof scene->text; i++)
        scene->text[i] = (uint8_t)g_rand_int_range(random, 'a', 'z');
}

static void set_keys(Scene *scene, GRand *random, bool sorted)
{
    for (size_t row = 0; row < ROWS; row++) {
        uint64_t cell = (uint64_t)g_rand_int_range(random, 0, CELLS);
        uint64_t key[] = {cell, sorted ? GUINT64_TO_BE(g_rand_int(random)) : 0};
        memcpy(scene->span.text + row * KEY_BYTES, key, KEY_BYTES);
        kernel_span_row(&scene->span, row)[KERNEL_HASH_WORD] = cell * 2654435761U << 32 | 200;
        kernel_span_row(&scene->span, row)[KERNEL_KEY_WORD] = row * KEY_BYTES << 32 | KEY_BYTES;
    }
}

static int64_t put(Scene *scene)
{
    int64_t used = ROWS * KEY_BYTES;
    for (size_t first = 0; first < ROWS; first += BATCH) {
        for (size_t place = 0; place < COLUMNS && used >= 0; place++) {
            KernelColumn column = get_column(scene, place);
            used = kernel_span_put(&scene->span, place, first, (size_t)used, &column);
        }
    }
    return used;
}

static int64_t sort(Scene *scene)
{
    return kernel_span_sort(&scene->span, scene->entries);
}

static int64_t pack(Scene *scene)
{
    static uint8_t out[1 << 20];
    int64_t size = 0;
    for (size_t sent = 0, rows = 0; sent < ROWS && size >= 0; sent += rows)
        size = kernel_block_pack(&scene->span, &(KernelLayout){scene->kinds, false, 100000},
                                 scene->entries + sent, ROWS - sent, out, sizeof out, &rows);
    return size;
}

static int64_t summarize(Scene *scene)
{
    int64_t added = 0;
    for (size_t first = 0; first < ROWS; first += BATCH) {
        for (size_t i = 0; i < BATCH; i++) { /* other values, so that the sketches turn dense */
            scene->numbers[i] += 7919;
            scene->codes[i] = scene->numbers[i] % 100;
            scene->text[i * TEXT_BYTES + first / BATCH % 4]++;
        }
        for (size_t place = 0; place < COLUMNS && added >= 0; place++) {
            KernelColumn column = get_column(scene, place);
            added = kernel_summaries_add(scene->summaries[place], CELLS, &scene->pages[place],
                                         scene->groups, &column);
        }
    }
    return added;
}

/* Returns whether the kernel took what it was given. */
static bool measure(const gchar *name, int64_t (*step)(Scene *), Scene *scene)
{
    gint64 best = G_MAXINT64;
    for (guint round = 0; round < ROUNDS; round++) {
        gint64 start = g_get_monotonic_time();
        if (step(scene) < 0)
            return false;
        best = MIN(best, g_get_monotonic_time() - start);
    }
    printf("%-28s %6.1f ns a row\n", name, (gdouble)best * 1000 / ROWS);
    return true;
}

int main(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const size_t text_size = ROWS * (KEY_BYTES + TEXTS * TEXT_BYTES);
    g_autofree uint64_t *words = g_new0(uint64_t, ROWS * kernel_span_stride(COLUMNS));
    g_autofree uint8_t *text = g_malloc0(text_size);
    g_autofree KernelEntry *entries = g_new(KernelEntry, 2 * ROWS);
    g_autofree KernelPage *pages = g_new(KernelPage, (size_t)COLUMNS * CELLS);
    g_autofree Scene *scene = g_new0(Scene, 1);
    scene->span = (KernelSpan){words, ROWS, COLUMNS, text, text_size};
    scene->entries = entries;
    for (size_t place = 0; place < COLUMNS; place++) {
        scene->kinds[place] = place < TEXTS ? KERNEL_TEXT : KERNEL_INT;
        scene->pages[place] = (KernelPages){pages + place * CELLS, CELLS, 0};
    }
    fill(scene, random);
    set_keys(scene, random, false);
    bool sound = measure("putting columns", put, scene) && measure("grouping", sort, scene) &&
                 measure("packing", pack, scene) && measure("statistics", summarize, scene);
    set_keys(scene, random, true);
    return !(sound && measure("grouping and sorting", sort, scene));
}
