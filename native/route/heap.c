#include "heap.h"

static gboolean precedes(BallastSlot a, BallastSlot b)
{
    return a.room > b.room || (a.room == b.room && a.reducer < b.reducer);
}

static void replace_first(BallastHeap *heap, BallastSlot slot)
{
    guint at = 0;
    for (guint child = 1; child < heap->length; child = 2 * at + 1) {
        if (child + 1 < heap->length && precedes(heap->slots[child + 1], heap->slots[child]))
            child++;
        if (!precedes(heap->slots[child], slot))
            break;
        heap->slots[at] = heap->slots[child];
        at = child;
    }
    heap->slots[at] = slot;
}

BallastHeap *ballast_heap_new(guint capacity)
{
    return g_malloc0(sizeof(BallastHeap) + capacity * sizeof(BallastSlot));
}

void ballast_heap_push(BallastHeap *heap, guint reducer, gdouble room)
{
    BallastSlot slot = {room, reducer};
    guint at = heap->length++;
    for (; at > 0 && precedes(slot, heap->slots[(at - 1) / 2]); at = (at - 1) / 2)
        heap->slots[at] = heap->slots[(at - 1) / 2];
    heap->slots[at] = slot;
}

BallastSlot ballast_heap_pop(BallastHeap *heap)
{
    BallastSlot first = heap->slots[0];
    heap->length--;
    replace_first(heap, heap->slots[heap->length]);
    return first;
}

void ballast_heap_update_first(BallastHeap *heap, gdouble room)
{
    replace_first(heap, (BallastSlot){room, heap->slots[0].reducer});
}
