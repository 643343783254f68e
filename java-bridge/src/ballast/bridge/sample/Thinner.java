package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.Text;

/**
 * Holds a bounded number of the rows that are read. It keeps one row out of every run of {@code stride}, and
 * doubles the stride whenever it is full. The row's place in its run is random, from a fixed seed, since a
 * fixed place would follow any period in the data.
 */
final class Thinner {
    private static final int MAX_ROWS = 200_000;
    /**
     * Roughly the most heap for the rows, in bytes. Long strings can take far more of it than they do in a
     * file.
     */
    private static final long MAX_HEAP = 64 << 20;
    private static final int HEAP_PER_VALUE = 48;
    private static final int ROWS_PER_CHECK = 4096;

    private final Budget budget;
    private final int parts;
    private final long mostRows;
    private final SplittableRandom random = new SplittableRandom(0);
    private List<Row> rows = new ArrayList<>();
    private Node current;
    private long heap;
    private long seen;
    private long stride = 1;
    private long leftInRun;
    private long chosen;

    /**
     * This is one of {@code parts} thinners, which share the limits on rows and heap. A sample of fewer
     * {@code positions} keeps fewer rows.
     */
    Thinner(Budget budget, int parts, int positions) {
        this.budget = budget;
        this.parts = parts;
        mostRows = (long) MAX_ROWS * positions / Survey.POSITIONS / parts;
    }

    void read(Node leaf) throws IOException {
        current = leaf;
        leaf.block.read(this);
    }

    /**
     * Whether to keep the next row. Call it once for each row, in order, before the work of decoding that.
     */
    boolean wantsNext() throws IOException {
        if (++seen % ROWS_PER_CHECK == 0) {
            budget.check();
        }
        if (leftInRun == 0) {
            if (rows.size() >= mostRows || heap >= MAX_HEAP / parts) {
                halve();
            }
            leftInRun = stride;
            chosen = random.nextLong(stride);
        }
        return --leftInRun == chosen;
    }

    /** Keeps a wanted row, whose values the caller must not reuse. */
    void add(Object[] values) {
        keep(new Row(values, current));
    }

    private void keep(Row row) {
        rows.add(row);
        for (Object value : row.values) {
            heap += HEAP_PER_VALUE
                + (value instanceof BinaryComparable ? ((BinaryComparable) value).getLength() : 0);
        }
    }

    private void halve() {
        List<Row> all = rows;
        rows = new ArrayList<>(all.size());
        heap = 0;
        stride *= 2;
        for (int pair = 0; pair < all.size(); pair += 2) {
            int index = pair + random.nextInt(2);
            if (index < all.size()) {
                keep(all.get(index));
            }
        }
    }

    /**
     * Hands over the rows of the blocks that have a weight, and returns their count. Unless it is -1, the
     * column {@code fileName} gets the name of each row's file.
     */
    long drain(Sampler.RowSink sink, int fileName) throws IOException, HiveException {
        long count = 0;
        Node block = null;
        for (Row row : rows) {
            Budget.checkInterrupt();
            if (row.block.weight > 0) {
                if (row.block != block) {
                    block = row.block;
                    sink.beginBlock();
                }
                if (fileName >= 0) {
                    row.values[fileName] = new Text(row.block.file.toString());
                }
                sink.accept(row.values, row.block.weight * stride);
                count++;
            }
        }
        return count;
    }

    boolean keptAll() {
        return stride == 1;
    }

    private static final class Row {
        final Object[] values;
        final Node block;

        Row(Object[] values, Node block) {
            this.values = values;
            this.block = block;
        }
    }
}
