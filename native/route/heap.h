/* A queue of reducers: the one with the most room first, then the lowest index. */
#pragma once

#include <glib.h>

typedef struct {
    gdouble room;
    guint reducer;
} BallastSlot;

typedef struct {
    guint length;
    BallastSlot slots[]; /* slots[0] is the first */
} BallastHeap;

/* Free with g_free(). */
BallastHeap *ballast_heap_new(guint capacity);

void ballast_heap_push(BallastHeap *heap, guint reducer, gdouble room);

/* The heap must not be empty for a pop or an update. */
BallastSlot ballast_heap_pop(BallastHeap *heap);
void ballast_heap_update_first(BallastHeap *heap, gdouble room);
