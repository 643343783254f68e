package ballast.task.writers;

import ballast.task.vectors.BatchKeys;
import ballast.task.vectors.BatchRows;
import ballast.task.vectors.SinkColumn;
import java.lang.invoke.MethodHandle;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;

/**
 * Copies a column into the batch of Hive's ORC writer. A value that Hive's own conversion might change goes
 * through that conversion, as does every nested one.
 */
final class OrcColumns {
    private static final byte[] EMPTY = {};
    private static final int NANOS_IN_MILLI = 1_000_000;
    private static final int MILLIS = 1000;
    /** Some 35,000 years. A timestamp further from 1970 than this is left to Hive's conversion. */
    private static final long MOST_MILLIS = 1L << 50;

    private final MethodHandle set = Members.handle(Members.IO + "orc.WriterImpl", "setColumn", int.class,
        ColumnVector.class, ObjectInspector.class, Object.class);

    OrcColumns() throws ReflectiveOperationException {
    }

    /** Copies one column of the slice to the rows of {@code to} from {@code first} on. */
    void copy(BatchRows rows, int column, Slice slice, ColumnVector to, int first) throws Throwable {
        ColumnVector from = rows.vector(slice.batch, column);
        SinkColumn type = rows.types[column];
        PrimitiveCategory kind = type.kind(from);
        if (copyNumbers(from, type, kind, slice, to, first)) {
            copyNulls(from, slice, to, first);
            return;
        }
        // The first date or timestamp goes through Hive, which also tells the vector which calendar it is in.
        boolean direct = kind != PrimitiveCategory.DATE && kind != PrimitiveCategory.TIMESTAMP;
        for (int i = 0; i < slice.count; i++) {
            i = direct ? copyFrom(i, from, type, kind, slice, to, first) : i;
            if (i < slice.count) {
                Object value = rows.value(slice.batch, slice.places[slice.from + i], column);
                set.invokeExact(first + i, (Object) to, (Object) rows.inspectors[column], value);
                direct |= value != null;
            }
        }
    }

    private static void copyNulls(ColumnVector from, Slice slice, ColumnVector to, int first) {
        int mask = BatchKeys.mask(from);
        for (int i = 0; !from.noNulls && i < slice.count; i++) {
            copyNull(from, slice.places[slice.from + i] & mask, to, first + i);
        }
    }

    private static boolean copyNull(ColumnVector from, int at, ColumnVector to, int row) {
        if (!BatchKeys.isNull(from, at)) {
            return false;
        }
        to.noNulls = false;
        to.isNull[row] = true;
        return true;
    }

    /**
     * Copies a column of numbers, or returns false for any other kind. It also copies whatever a vector holds
     * at a NULL, which ORC never reads.
     */
    private static boolean copyNumbers(ColumnVector from, SinkColumn type, PrimitiveCategory kind,
                                       Slice slice, ColumnVector to, int first) {
        switch (kind) {
            case BOOLEAN: case BYTE: case SHORT: case INT: case LONG:
                copyLongs((LongColumnVector) from, type, kind, slice, ((LongColumnVector) to).vector, first);
                return true;
            case FLOAT: case DOUBLE:
                copyDoubles((DoubleColumnVector) from, kind, slice, ((DoubleColumnVector) to).vector, first);
                return true;
            default:
                return false;
        }
    }

    private static void copyLongs(LongColumnVector from, SinkColumn type, PrimitiveCategory kind, Slice slice,
                                  long[] to, int first) {
        int mask = BatchKeys.mask(from);
        if (mask != 0 && slice.contiguous) {
            System.arraycopy(from.vector, slice.places[slice.from], to, first, slice.count);
        } else {
            for (int i = 0; i < slice.count; i++) {
                to[first + i] = from.vector[slice.places[slice.from + i] & mask];
            }
        }
        int end = first + slice.count;
        if (kind == PrimitiveCategory.BOOLEAN) {
            for (int row = first; row < end; row++) {
                to[row] = to[row] == 0 ? 0 : 1;
            }
        } else if (kind != PrimitiveCategory.LONG) {
            for (int row = first; row < end; row++) {
                to[row] = type.narrow(to[row]);
            }
        }
    }

    private static void copyDoubles(DoubleColumnVector from, PrimitiveCategory kind, Slice slice, double[] to,
                                    int first) {
        int mask = BatchKeys.mask(from);
        if (mask != 0 && slice.contiguous) {
            System.arraycopy(from.vector, slice.places[slice.from], to, first, slice.count);
        } else {
            for (int i = 0; i < slice.count; i++) {
                to[first + i] = from.vector[slice.places[slice.from + i] & mask];
            }
        }
        for (int row = first; kind == PrimitiveCategory.FLOAT && row < first + slice.count; row++) {
            to[row] = (float) to[row];
        }
    }

    /**
     * Copies the slice's values from {@code start} on. Returns the index of the first that needs Hive's
     * conversion, or the slice's count.
     */
    private static int copyFrom(int start, ColumnVector from, SinkColumn type, PrimitiveCategory kind,
                                Slice slice, ColumnVector to, int first) {
        switch (kind) {
            case STRING: case BINARY: case VARCHAR: case CHAR:
                return copyText(start, (BytesColumnVector) from, type, slice, (BytesColumnVector) to, first);
            case DATE:
                return copyDates(start, (LongColumnVector) from, type, slice, (LongColumnVector) to, first);
            case TIMESTAMP:
                return copyTimes(start, (TimestampColumnVector) from, slice, (TimestampColumnVector) to,
                    first);
            case DECIMAL:
                return to instanceof Decimal64ColumnVector
                    ? copyShortDecimals(start, from, type, slice, (Decimal64ColumnVector) to, first)
                    : copyDecimals(start, from, type, slice, (DecimalColumnVector) to, first);
            default:
                return start;
        }
    }

    /**
     * Hive decodes a char or a varchar, which may change it, and leaves a string's bytes alone. It also pads
     * a char, which is not needed here because ORC does so too.
     */
    private static int copyText(int start, BytesColumnVector from, SinkColumn type, Slice slice,
                                BytesColumnVector to, int first) {
        int mask = BatchKeys.mask(from);
        for (int i = start; i < slice.count; i++) {
            int at = slice.places[slice.from + i] & mask;
            if (copyNull(from, at, to, first + i)) {
                continue;
            }
            if (from.length[at] == 0) {
                to.setVal(first + i, EMPTY, 0, 0);
            } else if (type.precision == 0 || type.survivesDecoding(from, at)) {
                to.setVal(first + i, from.vector[at], from.start[at], from.length[at]);
            } else {
                return i;
            }
        }
        return slice.count;
    }

    private static int copyDates(int start, LongColumnVector from, SinkColumn type, Slice slice,
                                 LongColumnVector to, int first) {
        int mask = BatchKeys.mask(from);
        for (int i = start; i < slice.count; i++) {
            int at = slice.places[slice.from + i] & mask;
            if (!copyNull(from, at, to, first + i)) {
                to.vector[first + i] = type.narrow(from.vector[at]);
            }
        }
        return slice.count;
    }

    /**
     * A vector has the milliseconds twice, in {@code time} and in {@code nanos}. Hive believes the latter.
     */
    private static int copyTimes(int start, TimestampColumnVector from, Slice slice, TimestampColumnVector to,
                                 int first) {
        int mask = BatchKeys.mask(from);
        for (int i = start; i < slice.count; i++) {
            int at = slice.places[slice.from + i] & mask;
            if (copyNull(from, at, to, first + i)) {
                continue;
            }
            long time = from.time[at];
            int nanos = from.nanos[at];
            if (time < -MOST_MILLIS || time > MOST_MILLIS || nanos < 0 || nanos >= MILLIS * NANOS_IN_MILLI) {
                return i;
            }
            to.time[first + i] = Math.floorDiv(time, (long) MILLIS) * MILLIS + nanos / NANOS_IN_MILLI;
            to.nanos[first + i] = nanos;
        }
        return slice.count;
    }

    private static int copyShortDecimals(int start, ColumnVector from, SinkColumn type, Slice slice,
                                         Decimal64ColumnVector to, int first) {
        if (to.precision != type.precision || to.scale != type.scale) {
            return start;
        }
        int mask = BatchKeys.mask(from);
        for (int i = start; i < slice.count; i++) {
            int at = slice.places[slice.from + i] & mask;
            if (copyNull(from, at, to, first + i)) {
                continue;
            }
            long digits = type.unscaled(from, at);
            if (digits == SinkColumn.UNFIT) {
                return i;
            }
            to.vector[first + i] = digits;
        }
        return slice.count;
    }

    private static int copyDecimals(int start, ColumnVector from, SinkColumn type, Slice slice,
                                    DecimalColumnVector to, int first) {
        if (!(from instanceof DecimalColumnVector)) {
            return start;
        }
        DecimalColumnVector decimals = (DecimalColumnVector) from;
        int mask = BatchKeys.mask(from);
        for (int i = start; i < slice.count; i++) {
            int at = slice.places[slice.from + i] & mask;
            if (copyNull(from, at, to, first + i)) {
                continue;
            }
            if (!type.fits(decimals.vector[at])) {
                return i;
            }
            to.set(first + i, decimals.vector[at]);
        }
        return slice.count;
    }
}
