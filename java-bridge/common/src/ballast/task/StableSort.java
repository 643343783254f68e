package ballast.task;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.util.IndexedSortable;
import org.apache.hadoop.util.IndexedSorter;
import org.apache.hadoop.util.Progressable;
import org.apache.hadoop.util.QuickSort;

/**
 * Sorts a shuffle's buffer, and leaves rows with equal keys in the order in which they came. Hadoop's
 * quicksort scatters them, the more so the more reducers they go to, and the table then compresses
 * worse. This is a three-way quicksort of the rows' numbers, so few keys take few passes.
 *
 * <p>The library gives the engine this class by its full name, in a setting, and saved replies hold that.
 */
public final class StableSort implements IndexedSorter {
    /** The sort takes 8 bytes a row. Past a sixteenth of the heap, Hadoop's quicksort is used. */
    private static final long MOST_ROWS = Runtime.getRuntime().maxMemory() / 16 / 8;

    @Override
    public void sort(IndexedSortable rows, int from, int to) {
        sort(rows, from, to, () -> { });
    }

    @Override
    public void sort(IndexedSortable rows, int from, int to, Progressable progress) {
        if (to - from > MOST_ROWS) {
            new QuickSort().sort(rows, from, to, progress);
            return;
        }
        int[] order = IntStream.range(from, to).toArray();
        new Passes(rows, order, progress).sort(0, order.length);
        // order[i] is the row that belongs in place i. Each cycle of that is walked once.
        for (int start = 0; start < order.length; start++) {
            int place = start;
            while (order[place] - from != start && order[place] - from != place) {
                int next = order[place] - from;
                rows.swap(from + place, from + next);
                order[place] = from + place;
                place = next;
            }
            order[place] = from + place;
        }
    }

    /** One sort's state: Tez uses one sorter on several threads. */
    private static final class Passes {
        private final IndexedSortable rows;
        private final int[] order;
        private final int[] spare;
        private final Progressable progress;
        private final SplittableRandom pivots = new SplittableRandom();

        Passes(IndexedSortable rows, int[] order, Progressable progress) {
            this.rows = rows;
            this.order = order;
            this.progress = progress;
            spare = new int[order.length];
        }

        /** Calls itself for the smaller side only, which keeps the stack short. */
        void sort(int start, int end) {
            int from = start;
            int to = end;
            while (to - from > 1) {
                if (progress != null && to - from > Short.MAX_VALUE) {
                    progress.progress();
                }
                int pivot = order[pivots.nextInt(from, to)];
                int less = from;
                int equal = 0;
                int greater = spare.length;
                for (int i = from; i < to; i++) {
                    int side = order[i] == pivot ? 0 : rows.compare(order[i], pivot);
                    if (side < 0) {
                        order[less++] = order[i];
                    } else {
                        spare[side == 0 ? equal++ : --greater] = order[i];
                    }
                }
                System.arraycopy(spare, 0, order, less, equal);
                for (int i = less + equal, at = spare.length; i < to; i++) {
                    order[i] = spare[--at];
                }
                if (less - from < to - less - equal) {
                    sort(from, less);
                    from = less + equal;
                } else {
                    sort(less + equal, to);
                    to = less;
                }
            }
        }
    }
}
