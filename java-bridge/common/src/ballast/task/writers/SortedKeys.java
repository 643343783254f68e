package ballast.task.writers;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * A dictionary's keys in the order of their bytes, shown as a search tree for ORC to walk. Key 0 is the
 * root, and each side of it is balanced. It takes 8 bytes a key, as ORC's own tree does.
 */
final class SortedKeys {
    static final int NONE = -1;
    private static final int COUNT_BITS = 3;

    /**
     * Two maps in one array. A key's rank is its position in sorted order. The low half of {@code
     * order[rank]} is that key's number, and the high half of {@code order[key]} is its rank.
     */
    private final long[] order;
    private final KeyPages keys;
    private final int keyBits;
    /**
     * How many bytes of a key are sorted by at a time: what fits in a long beside their count and its number.
     */
    private final int width;

    /** Keys that agree in their first {@code depth} bytes, and are sorted by the next few. */
    private static final class Range {
        private final int end;
        private final int depth;
        private int next;

        Range(int next, int end, int depth) {
            this.next = next;
            this.end = end;
            this.depth = depth;
        }
    }

    SortedKeys(KeyPages keys, int count) {
        this.keys = keys;
        keyBits = Integer.SIZE - Integer.numberOfLeadingZeros(count);
        width = (Long.SIZE - 1 - COUNT_BITS - keyBits) / Byte.SIZE;
        order = new long[count];
        Arrays.setAll(order, key -> key);
        sort();
        Arrays.setAll(order, this::key);
        for (int rank = 0; rank < count; rank++) {
            order[(int) order[rank]] |= (long) rank << Integer.SIZE;
        }
    }

    private int key(int rank) {
        return (int) (order[rank] & (1L << keyBits) - 1);
    }

    /** No byte is read twice, so a long common prefix costs no more than adding it did. */
    private void sort() {
        Deque<Range> ranges = new ArrayDeque<>();
        ranges.push(sort(0, order.length, 0));
        while (!ranges.isEmpty()) {
            Range range = ranges.peek();
            int from = range.next;
            do {
                range.next++;
            } while (range.next < range.end && (order[range.next] ^ order[from]) >>> keyBits == 0);
            if (range.next == range.end) {
                ranges.pop();
            }
            if (range.next - from > 1) {
                ranges.push(sort(from, range.next, range.depth + width));
            }
        }
    }

    private Range sort(int from, int end, int depth) {
        for (int rank = from; rank < end; rank++) {
            int key = key(rank);
            int place = keys.start(key) + depth;
            int count = Math.min(width, keys.start(key + 1) - place);
            long bytes = 0;
            for (int i = 0; i < count; i++) {
                bytes = bytes << Byte.SIZE | keys.byteAt(place + i);
            }
            order[rank] = (bytes << Byte.SIZE * (width - count) + COUNT_BITS | count) << keyBits | key;
        }
        Arrays.sort(order, from, end);
        return new Range(from, end, depth);
    }

    /**
     * The left or right child of a key, or {@link #NONE}. The keys on each side of the root are numbered from
     * 1, in order. A number's lowest set bit gives its height in that side's tree, so its children lie half
     * of that bit before and after it.
     */
    int child(int key, boolean right) {
        int root = (int) (order[0] >>> Integer.SIZE);
        int rank = (int) (order[key] >>> Integer.SIZE);
        boolean after = key == 0 ? right : rank > root;
        int before = after ? root : -1;
        int count = after ? order.length - root - 1 : root;
        if (key == 0) {
            return count == 0 ? NONE : (int) order[before + Integer.highestOneBit(count)];
        }
        int number = rank - before;
        int step = Integer.lowestOneBit(number) / 2;
        if (right) {
            step = Math.min(step, Integer.highestOneBit(count - number));
        }
        return step == 0 ? NONE : (int) order[right ? rank + step : rank - step];
    }
}
