package ballast.task.statistics;

import ballast.task.kernel.Column;
import ballast.task.kernel.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLog;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** One column's summary for each group, as native/kernel/summary.h and sketch.h have them. */
final class Summaries {
    /** The index of each field in a KernelSummary, counted in longs. */
    static final int VALUES = 0;
    static final int NULLS = 1;
    static final int LEAST = 2;
    static final int MOST = 3;
    static final int SUM = 4;
    private static final int SKETCH = 5;
    private static final int WORDS = 12;

    static final int MOST_SPARSE = 153;
    private static final int FIRST_ENTRIES = 12;
    private static final int PAGE_WORDS = 128;

    final int column;
    final Kind kind;

    private long[] summaries = new long[0];
    /** The pool of pages for the sketches, or null if no sketch is wanted. */
    private long[] pages;
    private int pagesUsed;

    Summaries(int column, Kind kind) {
        this.column = column;
        this.kind = kind;
    }

    void wantSketches() {
        pages = new long[0];
    }

    /** Adds a batch's rows. {@code groups} has each row's group, which is a number below {@code count}. */
    void add(VectorizedRowBatch batch, int[] groups, int count, Column view) {
        if (summaries.length < count * WORDS) {
            summaries = Arrays.copyOf(summaries, (count + count / 4) * WORDS);
        }
        view.show(batch, column, kind, 0);
        for (int row = 0; row < batch.size;) {
            long answer = view.summarize(summaries, pages, pagesUsed, groups, row, batch.size);
            pagesUsed = (int) (answer >>> Integer.SIZE);
            row += (int) answer;
            if ((int) answer == 0) {
                pages = Arrays.copyOf(pages, (pagesUsed + pagesUsed / 4 + 1) * PAGE_WORDS);
            }
        }
    }

    long get(int group, int word) {
        return group * WORDS < summaries.length ? summaries[group * WORDS + word] : 0;
    }

    /** Empties a group's summary. Its sketch keeps its page, since the pool cannot take one back. */
    void clear(int group) {
        if (group * WORDS < summaries.length) {
            Arrays.fill(summaries, group * WORDS, group * WORDS + SKETCH, 0);
            summaries[group * WORDS + SKETCH] &= -1L << Integer.SIZE;
        }
    }

    private static ByteBuffer bytes(long[] words, int from, int count) {
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asLongBuffer().put(words, from, count);
        return bytes;
    }

    /** An empty sketch of Hive's, which is sparse or dense as Hive's would be with this many entries. */
    static HyperLogLog emptySketch(long entries) {
        return HyperLogLog.builder().setSizeOptimized().setEncoding(
            entries > MOST_SPARSE ? HyperLogLog.EncodingType.DENSE : HyperLogLog.EncodingType.SPARSE).build();
    }

    /** The group's sketch, as Hive's own would be had it been given the same values. */
    HyperLogLog sketch(int group) {
        int entries = (int) get(group, SKETCH);
        int page = (int) (get(group, SKETCH) >>> Integer.SIZE) - 1;
        HyperLogLog sketch = emptySketch(entries);
        if (entries > MOST_SPARSE) {
            sketch.setHLLDenseRegister(bytes(pages, page * PAGE_WORDS, PAGE_WORDS).array());
        } else if (entries > 0) {
            int[] list = new int[entries];
            (entries > FIRST_ENTRIES ? bytes(pages, page * PAGE_WORDS, PAGE_WORDS)
                : bytes(summaries, group * WORDS + SKETCH + 1, WORDS - SKETCH - 1)).asIntBuffer().get(list);
            sketch.setHLLSparseRegister(list);
        }
        return sketch;
    }
}
