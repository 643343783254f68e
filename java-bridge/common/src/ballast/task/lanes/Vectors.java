package ballast.task.lanes;

import ballast.task.vectors.BatchKeys;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VoidColumnVector;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Weighs and copies some values of a column vector, bit for bit. Hive's own setElement() will not do: it
 * rounds decimals, and on Hive 3 it puts some of them in the wrong row.
 */
final class Vectors {
    /** Stands for a row that must not be read, such as the field of a struct that is NULL. */
    private static final int ABSENT = -1;

    private Vectors() {
    }

    /** Where a row's value is, or ABSENT for NULL. */
    private static int place(ColumnVector vector, int row) {
        int at = vector.isRepeating ? 0 : row;
        return row == ABSENT || BatchKeys.isNull(vector, at) ? ABSENT : at;
    }

    private static int[] places(ColumnVector vector, int[] rows, int from, int end) {
        return Arrays.stream(rows, from, end).map(row -> place(vector, row)).toArray();
    }

    /** The places of the elements of those lists or maps, one after the other. */
    private static int[] elements(MultiValuedColumnVector lists, int[] places) {
        return Arrays.stream(places).filter(at -> at != ABSENT).flatMap(at ->
            IntStream.range((int) lists.offsets[at], (int) (lists.offsets[at] + lists.lengths[at])))
                .toArray();
    }

    private static ColumnVector[] parts(ColumnVector vector) {
        return vector instanceof StructColumnVector ? ((StructColumnVector) vector).fields
            : vector instanceof ListColumnVector ? new ColumnVector[] {((ListColumnVector) vector).child}
            : new ColumnVector[] {((MapColumnVector) vector).keys, ((MapColumnVector) vector).values};
    }

    static void weigh(ColumnVector vector, int[] rows, int from, int end, boolean written, Weight weight) {
        if (vector instanceof MultiValuedColumnVector || vector instanceof StructColumnVector) {
            int[] places = places(vector, rows, from, end);
            int[] inner = vector instanceof StructColumnVector ? places
                : elements((MultiValuedColumnVector) vector, places);
            for (ColumnVector part : parts(vector)) {
                weigh(part, inner, 0, inner.length, written, weight);
            }
            weight.add(end - from, 0, written);
            return;
        }
        int[] lengths = vector instanceof BytesColumnVector ? ((BytesColumnVector) vector).length : null;
        long length = 0;
        for (int i = from; vector != null && i < end; i++) {
            int at = place(vector, rows[i]);
            length += at == ABSENT ? 0
                : lengths == null ? Weight.NUMBER_BYTES : Weight.NUMBER_BYTES / 2 + lengths[at];
        }
        weight.add(end - from, length, written);
    }

    /** A new vector, with the values of those rows. */
    static ColumnVector copy(ColumnVector vector, int[] rows) throws HiveException {
        if (vector == null || vector instanceof VoidColumnVector) {
            return vector;
        }
        int[] places = places(vector, rows, 0, rows.length);
        ColumnVector copy = vector instanceof MultiValuedColumnVector || vector instanceof StructColumnVector
            ? copyNested(vector, places) : emptyLike(vector, Math.max(places.length, 1));
        for (int i = 0; i < places.length; i++) {
            if (places[i] == ABSENT) {
                copy.noNulls = false;
                copy.isNull[i] = true;
            } else {
                copyValue(vector, places[i], copy, i);
            }
        }
        return copy;
    }

    private static ColumnVector emptyLike(ColumnVector vector, int size) throws HiveException {
        if (vector instanceof Decimal64ColumnVector) {
            Decimal64ColumnVector decimals = (Decimal64ColumnVector) vector;
            return new Decimal64ColumnVector(size, decimals.precision, decimals.scale);
        } else if (vector instanceof DecimalColumnVector) {
            DecimalColumnVector decimals = (DecimalColumnVector) vector;
            return new DecimalColumnVector(size, decimals.precision, decimals.scale);
        } else if (vector instanceof LongColumnVector) {
            return new LongColumnVector(size);
        } else if (vector instanceof DoubleColumnVector) {
            return new DoubleColumnVector(size);
        } else if (vector instanceof BytesColumnVector) {
            return new BytesColumnVector(size);
        } else if (vector instanceof TimestampColumnVector) {
            return new TimestampColumnVector(size);
        }
        throw new HiveException("Ballast cannot copy a " + vector.getClass().getName());
    }

    private static void copyValue(ColumnVector from, int at, ColumnVector to, int row) {
        if (from instanceof LongColumnVector) {
            ((LongColumnVector) to).vector[row] = ((LongColumnVector) from).vector[at];
        } else if (from instanceof DoubleColumnVector) {
            ((DoubleColumnVector) to).vector[row] = ((DoubleColumnVector) from).vector[at];
        } else if (from instanceof BytesColumnVector) {
            BytesColumnVector text = (BytesColumnVector) from;
            byte[] value = text.length[at] == 0 ? new byte[0]
                : Arrays.copyOfRange(text.vector[at], text.start[at], text.start[at] + text.length[at]);
            ((BytesColumnVector) to).setRef(row, value, 0, value.length);
        } else if (from instanceof DecimalColumnVector) {
            ((DecimalColumnVector) to).vector[row].set(((DecimalColumnVector) from).vector[at]);
        } else if (from instanceof TimestampColumnVector) {
            ((TimestampColumnVector) to).time[row] = ((TimestampColumnVector) from).time[at];
            ((TimestampColumnVector) to).nanos[row] = ((TimestampColumnVector) from).nanos[at];
        } else if (from instanceof MultiValuedColumnVector) {
            MultiValuedColumnVector lists = (MultiValuedColumnVector) to;
            lists.offsets[row] = lists.childCount;
            lists.lengths[row] = ((MultiValuedColumnVector) from).lengths[at];
            lists.childCount += (int) lists.lengths[row];
        }
    }

    private static ColumnVector copyNested(ColumnVector vector, int[] places) throws HiveException {
        boolean struct = vector instanceof StructColumnVector;
        int[] inner = struct ? places : elements((MultiValuedColumnVector) vector, places);
        ColumnVector[] parts = parts(vector).clone();
        for (int i = 0; i < parts.length; i++) {
            parts[i] = copy(parts[i], inner);
        }
        int size = Math.max(places.length, 1);
        return struct ? new StructColumnVector(size, parts)
            : vector instanceof ListColumnVector ? new ListColumnVector(size, parts[0])
            : new MapColumnVector(size, parts[0], parts[1]);
    }
}
