package ballast.task.kernel;

import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** Shows the kernel one column of a batch. Rows are counted as the batch's selection has them. */
public final class Column {
    private int[] everyPlace = new int[0];
    private int[] firstPlace = new int[0];
    private int shape;
    private Object values;
    private boolean[] nulls;
    private int[] places;
    /** Null for numbers. */
    private BytesColumnVector text;

    /** {@code precision} is that to which a decimal is held. */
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

    /** The bytes of a row of a text column. */
    public int length(int row) {
        return nulls != null && nulls[places[row]] ? 0 : text.length[places[row]];
    }

    /** The kernel takes one array at a call. Returns where the rows end that share that of the first. */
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

    /** Stores rows in a span, from its row {@code first} on. Returns the span's text that is then used. */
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

    /** Adds some rows, from {@code from} on. Answers with the pages used and the rows added, in halves. */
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
