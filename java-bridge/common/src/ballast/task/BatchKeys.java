package ballast.task;

import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** The partition keys in a batch, compared as they lie in their vectors. */
final class BatchKeys {
    private final int[] columns;

    BatchKeys(int[] columns) {
        this.columns = columns;
    }

    static boolean isNull(ColumnVector vector, int at) {
        return !vector.noNulls && vector.isNull[at];
    }

    /** If so, the two rows belong to one partition. Otherwise they still may. */
    boolean same(VectorizedRowBatch batch, int one, int other) {
        for (int column : columns) {
            ColumnVector vector = batch.cols[column];
            if (vector != null && !vector.isRepeating && !same(vector, one, other)) {
                return false;
            }
        }
        return true;
    }

    private static boolean same(ColumnVector vector, int one, int other) {
        if (isNull(vector, one) || isNull(vector, other)) {
            return isNull(vector, one) && isNull(vector, other);
        }
        if (vector instanceof LongColumnVector) {
            return ((LongColumnVector) vector).vector[one] == ((LongColumnVector) vector).vector[other];
        }
        if (!(vector instanceof BytesColumnVector)) {
            return false;
        }
        BytesColumnVector text = (BytesColumnVector) vector;
        int at = text.length[one];
        if (at != text.length[other]) {
            return false;
        }
        while (at > 0
            && text.vector[one][text.start[one] + at - 1] == text.vector[other][text.start[other] + at - 1]) {
            at--;
        }
        return at == 0;
    }

    /** Rows with one spelling belong to one partition. It takes only keys that are text or whole numbers. */
    void spell(VectorizedRowBatch batch, int row, DataOutput out) throws IOException {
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
