package ballast.task.kernel;

import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** Hands one column of a batch to the kernel. Row n here is the n-th of the batch's selected rows. */
public final class Column {
    private int[] everyPlace = new int[0];
    private int[] firstPlace = new int[0];
    private int shape;
    private Object values;
    private boolean[] nulls;
    private int[] places;
    /** The vector if it has texts, or else null. */
    private BytesColumnVector text;

    /** Turns this view to another column, and returns it. {@code precision} matters only for a decimal. */
    public Column show(VectorizedRowBatch batch, int column, Kind kind, int precision) {
        ColumnVector vector = batch.cols[column];
        if (everyPlace.length < batch.size) {
            everyPlace = IntStream.range(0, Math.max(batch.size, VectorizedRowBatch.DEFAULT_SIZE)).toArray();
            firstPlace = new int[everyPlace.length];
        }
        places = vector.isRepeating ? firstPlace : batch.selectedInUse ? batch.selected : everyPlace;
        nulls = vector.noNulls ? null : vector.isNull;
        shape = kind.ordinal() | (kind != Kind.DECIMAL ? 0
            : precision << Byte.SIZE | ((Decimal64ColumnVector) vector).scale << Short.SIZE);
        text = kind == Kind.TEXT ? (BytesColumnVector) vector : null;
        values = kind == Kind.TEXT ? null : kind == Kind.FLOAT || kind == Kind.DOUBLE
            ? ((DoubleColumnVector) vector).vector : ((LongColumnVector) vector).vector;
        return this;
    }

    /** The length in bytes of a row of a text column, or 0 for NULL. */
    public int length(int row) {
        return nulls != null && nulls[places[row]] ? 0 : text.length[places[row]];
    }

    /**
     * The rows of a text vector may lie in several arrays, and the kernel takes one at a call. This sets
     * {@link #values} to the first row's array, and returns where the rows that share it end.
     */
    private int takeRun(int from, int end) {
        if (text == null) {
            return end;
        }
        byte[] shared = null;
        int row = from;
        for (; row < end; row++) {
            byte[] own = text.vector[places[row]];
            if (own != shared && length(row) != 0) {
                if (shared != null) {
                    break;
                }
                shared = own;
            }
        }
        values = shared;
        return row;
    }

    /** Stores rows in a span, from its row {@code first} on. Returns the new {@code textUsed}. */
    public int put(long[] words, int columns, byte[] spanText, int textUsed, int place, int first, int from,
                   int end) {
        int used = textUsed;
        int stop;
        for (int row = from; row < end; row = stop) {
            stop = takeRun(row, end);
            used = (int) Kernel.check(Kernel.put(words, columns, spanText, used, place, first + row - from,
                shape, values, nulls, starts(), lengths(), places, row, stop));
        }
        return used;
    }

    /**
     * Adds rows to the summaries, from {@code from} on, and may stop before {@code end}. Returns the count of
     * pages in use in the high 32 bits, and the count of rows that it added in the low 32.
     */
    public long summarize(long[] summaries, long[] pages, int pagesUsed, int[] groups, int from, int end) {
        int stop = takeRun(from, end);
        return Kernel.check(Kernel.summarize(summaries, pages, pagesUsed, groups, shape, values, nulls,
            starts(), lengths(), places, from, stop));
    }

    private int[] starts() {
        return text == null ? null : text.start;
    }

    private int[] lengths() {
        return text == null ? null : text.length;
    }
}
