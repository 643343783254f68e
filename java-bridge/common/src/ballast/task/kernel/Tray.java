package ballast.task.kernel;

import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * Passes rows on to the kernel in their order, but collects the rows of short batches into one batch first. A
 * call to the kernel costs as much as many values do, and a window function gives a batch for each of its
 * partitions, often of one row.
 */
public final class Tray {
    /** Takes the selected rows {@code from} to {@code end} of a batch. It must keep no reference to them. */
    public interface Reader {
        void read(VectorizedRowBatch batch, int from, int end);
    }

    private static final int SHORT_ROWS = 16;
    private static final int MOST_ROWS = 128;
    private static final int MOST_TEXT = 64 << 10;

    private final int[] columns;
    private final Reader reader;
    /** The collected rows. It has vectors only at {@link #columns}. Null until a short batch comes. */
    private VectorizedRowBatch held;
    private byte[] text;
    private int textUsed;

    /** {@code columns} are the indexes in a batch of the vectors to pass, of longs, doubles or bytes. */
    public Tray(int[] columns, Reader reader) {
        this.columns = IntStream.of(columns).distinct().toArray();
        this.reader = reader;
    }

    public void pass(VectorizedRowBatch batch, int from, int end) {
        long bytes = end - from < SHORT_ROWS ? measure(batch, from, end) : Long.MAX_VALUE;
        if (bytes > MOST_TEXT) {
            flush();
            reader.read(batch, from, end);
            return;
        }
        if (held == null) {
            held = new VectorizedRowBatch(batch.cols.length, MOST_ROWS);
            held.size = 0;
            text = new byte[MOST_TEXT];
        }
        if (held.size + end - from > MOST_ROWS || textUsed + bytes > MOST_TEXT || !hasScalesOf(batch)) {
            flush();
        }
        for (int column : columns) {
            if (held.size == 0) {
                held.cols[column] = prepare(held.cols[column], batch.cols[column]);
            }
            for (int row = from; row < end; row++) {
                copy(batch.cols[column], place(batch, column, row), held.cols[column],
                    held.size + row - from);
            }
        }
        held.size += end - from;
    }

    public void flush() {
        if (held != null && held.size > 0) {
            reader.read(held, 0, held.size);
            held.size = 0;
            textUsed = 0;
        }
    }

    /** The index in its vector of a row's value, or -1 for NULL. */
    private static int place(VectorizedRowBatch batch, int column, int row) {
        ColumnVector vector = batch.cols[column];
        int at = vector.isRepeating ? 0 : batch.selectedInUse ? batch.selected[row] : row;
        return !vector.noNulls && vector.isNull[at] ? -1 : at;
    }

    private long measure(VectorizedRowBatch batch, int from, int end) {
        long bytes = 0;
        for (int column : columns) {
            for (int row = from; row < end && batch.cols[column] instanceof BytesColumnVector; row++) {
                int at = place(batch, column, row);
                bytes += at < 0 ? 0 : ((BytesColumnVector) batch.cols[column]).length[at];
            }
        }
        return bytes;
    }

    /** A vector's scale can change between batches: a reader may give it that of the file it is reading. */
    private boolean hasScalesOf(VectorizedRowBatch batch) {
        for (int column : columns) {
            if (scale(held.cols[column]) != scale(batch.cols[column])) {
                return false;
            }
        }
        return true;
    }

    private static int scale(ColumnVector vector) {
        return vector instanceof Decimal64ColumnVector ? ((Decimal64ColumnVector) vector).scale : -1;
    }

    /** A vector of the same kind and scale as {@code model}: {@code own} if that will do. It may be null. */
    private static ColumnVector prepare(ColumnVector own, ColumnVector model) {
        ColumnVector vector = own != null && scale(own) == scale(model) ? own
            : model instanceof BytesColumnVector ? new BytesColumnVector(MOST_ROWS)
            : model instanceof DoubleColumnVector ? new DoubleColumnVector(MOST_ROWS)
            : scale(model) < 0 ? new LongColumnVector(MOST_ROWS)
            : new Decimal64ColumnVector(MOST_ROWS, ((Decimal64ColumnVector) model).precision, scale(model));
        vector.noNulls = false;
        return vector;
    }

    private void copy(ColumnVector from, int at, ColumnVector to, int row) {
        to.isNull[row] = at < 0;
        if (at < 0) {
            return;
        }
        if (from instanceof LongColumnVector) {
            ((LongColumnVector) to).vector[row] = ((LongColumnVector) from).vector[at];
        } else if (from instanceof DoubleColumnVector) {
            ((DoubleColumnVector) to).vector[row] = ((DoubleColumnVector) from).vector[at];
        } else {
            BytesColumnVector value = (BytesColumnVector) from;
            if (value.length[at] > 0) { // an empty text may have no array at all
                System.arraycopy(value.vector[at], value.start[at], text, textUsed, value.length[at]);
            }
            ((BytesColumnVector) to).setRef(row, text, textUsed, value.length[at]);
            textUsed += value.length[at];
        }
    }
}
