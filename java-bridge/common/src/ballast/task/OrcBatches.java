package ballast.task;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat;
import org.apache.hadoop.hive.ql.io.orc.WriterImpl;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;

/**
 * Hive takes a batch apart into rows, and its ORC writer gathers them into a batch of its own. This
 * fills that very batch a column at a time, so the file has the same bytes. Plain numbers and text are
 * copied, and a value of any other type goes through Hive's own conversion.
 */
public final class OrcBatches {
    private static final Field WRITERS = FieldUtils.getField(FileSinkOperator.class, "rowOutWriters", true);
    private static final Field ROWS = FieldUtils.getField(FileSinkOperator.class, "numRows", true);
    private static final Field SEEN = FieldUtils.getField(FileSinkOperator.class, "runTimeNumRows", true);
    private static final Field WRITER = Stream.of(OrcOutputFormat.class.getDeclaredClasses())
        .filter(inner -> "OrcRecordWriter".equals(inner.getSimpleName())).findFirst()
        .map(inner -> FieldUtils.getField(inner, "writer", true)).orElse(null);
    private static final Field BATCH = FieldUtils.getField(WriterImpl.class, "internalBatch", true);
    private static final MethodHandle FLUSH = method("flushInternalBatch");
    private static final MethodHandle SET =
        method("setColumn", int.class, ColumnVector.class, ObjectInspector.class, Object.class);
    private static final Set<PrimitiveCategory> PLAIN = EnumSet.of(PrimitiveCategory.BOOLEAN,
        PrimitiveCategory.BYTE, PrimitiveCategory.SHORT, PrimitiveCategory.INT, PrimitiveCategory.LONG,
        PrimitiveCategory.FLOAT, PrimitiveCategory.DOUBLE, PrimitiveCategory.STRING,
        PrimitiveCategory.BINARY);
    private static final byte[] EMPTY = {};

    private OrcBatches() {
    }

    private static MethodHandle method(String name, Class<?>... parameters) {
        try {
            Method method = WriterImpl.class.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return MethodHandles.lookup().unreflect(method);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    /** Whether this Hive has the private fields and methods that are used. */
    public static boolean fitsHive() {
        return Stream.of(WRITERS, ROWS, SEEN, WRITER, BATCH, FLUSH, SET).allMatch(Objects::nonNull);
    }

    /** Adds the rows at {@code places[from]} and on, up to {@code end}, to the file of the last row. */
    static void append(FileSinkOperator sink, BatchRows rows, int columns, VectorizedRowBatch batch,
                       int[] places, int from, int end) throws HiveException {
        try {
            WriterImpl writer = (WriterImpl) WRITER.get(((Object[]) WRITERS.get(sink))[0]);
            VectorizedRowBatch own = (VectorizedRowBatch) BATCH.get(writer);
            int count;
            for (int start = from; start < end; start += count) {
                count = Math.min(end - start, own.getMaxSize() - own.size);
                for (int column = 0; column < columns; column++) {
                    ColumnVector to = own.cols[column];
                    ObjectInspector type = rows.inspectors[column];
                    ColumnVector source = rows.columns[column] < 0 ? null : batch.cols[rows.columns[column]];
                    if (!copy(source, type, places, start, count, to, own.size)) {
                        for (int i = 0; i < count; i++) {
                            SET.invokeExact(own.size + i, to, type,
                                rows.value(batch, places[start + i], column));
                        }
                    }
                }
                own.size += count;
                if (own.size == own.getMaxSize()) {
                    FLUSH.invoke(writer);
                }
            }
            rows.batched += end - from;
            ROWS.setLong(sink, ROWS.getLong(sink) + end - from);
            SEEN.setLong(sink, SEEN.getLong(sink) + end - from);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new HiveException(e);
        }
    }

    /** Returns false, with nothing copied, for a column that needs Hive's conversion. */
    private static boolean copy(ColumnVector source, ObjectInspector inspector, int[] places, int start,
                                int count, ColumnVector to, int first) {
        PrimitiveCategory type = inspector instanceof PrimitiveObjectInspector
            ? ((PrimitiveObjectInspector) inspector).getPrimitiveCategory() : PrimitiveCategory.UNKNOWN;
        if (source == null || !PLAIN.contains(type)) {
            return false;
        }
        for (int i = 0; i < count; i++) {
            int at = source.isRepeating ? 0 : places[start + i];
            if (BatchKeys.isNull(source, at)) {
                to.noNulls = false;
                to.isNull[first + i] = true;
            } else if (type == PrimitiveCategory.STRING || type == PrimitiveCategory.BINARY) {
                BytesColumnVector text = (BytesColumnVector) source;
                boolean empty = text.length[at] == 0;
                ((BytesColumnVector) to).setVal(first + i, empty ? EMPTY : text.vector[at],
                    empty ? 0 : text.start[at], text.length[at]);
            } else if (type == PrimitiveCategory.DOUBLE || type == PrimitiveCategory.FLOAT) {
                double value = ((DoubleColumnVector) source).vector[at];
                ((DoubleColumnVector) to).vector[first + i] =
                    type == PrimitiveCategory.FLOAT ? (float) value : value;
            } else {
                long value = ((LongColumnVector) source).vector[at];
                ((LongColumnVector) to).vector[first + i] = narrow(value, type);
            }
        }
        return true;
    }

    /** A vector holds every whole number in 64 bits, and a cast leaves them all there. */
    private static long narrow(long value, PrimitiveCategory type) {
        return type == PrimitiveCategory.INT ? (int) value : type == PrimitiveCategory.LONG ? value
            : type == PrimitiveCategory.SHORT ? (short) value : type == PrimitiveCategory.BYTE ? (byte) value
            : value == 0 ? 0 : 1;
    }
}
