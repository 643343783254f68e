package ballast.task.vectors;

import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;

/** Compares the rows of a batch by their partition keys and any bucket number, straight from the vectors. */
public final class BatchKeys {
    private final int[] columns;
    private boolean[] starts = {};

    public BatchKeys(int[] columns) {
        this.columns = columns;
    }

    public static boolean isNull(ColumnVector vector, int at) {
        return !vector.noNulls && vector.isNull[at];
    }

    /** A row's index in the vector is its index in the batch AND this mask: 0 for a repeating vector. */
    public static int mask(ColumnVector vector) {
        return vector.isRepeating ? 0 : -1;
    }

    /**
     * For each of the batch's rows, whether it starts a run: neighbouring rows that go to one file. Two runs
     * may still go to the same file. The next call overwrites the array.
     */
    public boolean[] starts(VectorizedRowBatch batch, int[] places) {
        if (starts.length <= batch.size) {
            starts = new boolean[batch.size + 1];
        }
        Arrays.fill(starts, 0, batch.size, false);
        starts[0] = true;
        for (int column : columns) {
            ColumnVector vector = batch.cols[column];
            if (vector == null || vector.isRepeating) {
                continue;
            }
            if (vector.noNulls && vector instanceof LongColumnVector) {
                long[] numbers = ((LongColumnVector) vector).vector;
                for (int i = 1; i < batch.size; i++) {
                    starts[i] |= numbers[places[i - 1]] != numbers[places[i]];
                }
            } else {
                for (int i = 1; i < batch.size; i++) {
                    starts[i] = starts[i] || !same(vector, places[i - 1], places[i]);
                }
            }
        }
        return starts;
    }

    private static boolean same(ColumnVector vector, int one, int other) {
        if (isNull(vector, one) || isNull(vector, other)) {
            return isNull(vector, one) && isNull(vector, other);
        }
        if (vector instanceof BytesColumnVector) {
            return same((BytesColumnVector) vector, one, other);
        }
        if (vector instanceof LongColumnVector) {
            return ((LongColumnVector) vector).vector[one] == ((LongColumnVector) vector).vector[other];
        }
        if (vector instanceof DecimalColumnVector) {
            HiveDecimalWritable[] decimals = ((DecimalColumnVector) vector).vector;
            return decimals[one].isSet() && decimals[other].isSet() && decimals[one].equals(decimals[other]);
        }
        return false;
    }

    private static boolean same(BytesColumnVector text, int one, int other) {
        int at = text.length[one];
        if (at != text.length[other]) {
            return false;
        }
        if (text.vector[one] == text.vector[other] && text.start[one] == text.start[other]) {
            return true;
        }
        while (at > 0
            && text.vector[one][text.start[one] + at - 1] == text.vector[other][text.start[other] + at - 1]) {
            at--;
        }
        return at == 0;
    }

    /**
     * Writes a row's keys as bytes. Rows that give the same bytes belong to one partition. The keys must be
     * texts or whole numbers.
     */
    public void spell(VectorizedRowBatch batch, int row, DataOutput out) throws IOException {
        for (int column : columns) {
            ColumnVector vector = batch.cols[column];
            int at = vector == null || vector.isRepeating ? 0 : row;
            boolean present = vector != null && !isNull(vector, at);
            out.writeBoolean(present);
            if (present && vector instanceof LongColumnVector) {
                out.writeLong(((LongColumnVector) vector).vector[at]);
            } else if (present) {
                BytesColumnVector text = (BytesColumnVector) vector;
                out.writeInt(text.length[at]);
                if (text.length[at] > 0) {
                    out.write(text.vector[at], text.start[at], text.length[at]);
                }
            }
        }
    }
}
