package ballast.task;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/**
 * The rows that an open file has in memory: an ORC stripe, or a Parquet row group. Text and Avro hold only
 * a block of a fixed size. Apache's writers show none of this, so it is reached through private members.
 */
public abstract class Buffer {
    private static final String IO = "org.apache.hadoop.hive.ql.io.";
    private static final String PARQUET = "org.apache.parquet.hadoop.";

    /** {@code writer} is the file sink's own, for one file. */
    abstract void attach(Object writer) throws ReflectiveOperationException;

    abstract long bytes() throws ReflectiveOperationException;

    abstract void writeOut() throws ReflectiveOperationException;

    /** It throws if this Hive's writer lacks a member. */
    public static Buffer of(FileSinkDesc sink) throws ReflectiveOperationException {
        field(FileSinkOperator.class.getName(), "fpaths");
        String format = sink.getTableInfo().getOutputFileFormatClassName();
        return format.startsWith(IO + "orc.") ? new Stripe()
            : format.startsWith(IO + "parquet.") ? new RowGroup() : new Block();
    }

    static Buffer ofLastRow(FileSinkOperator sink) throws ReflectiveOperationException {
        Object paths = FieldUtils.readField(sink, "fpaths", true);
        Object writer = ((Object[]) FieldUtils.readField(paths, "outWriters", true))[0];
        Buffer buffer = of(sink.getConf());
        buffer.attach(
            writer != null ? writer : ((Object[]) FieldUtils.readField(paths, "updaters", true))[0]);
        return buffer;
    }

    private static Field field(String owner, String name) throws ReflectiveOperationException {
        Field field = Class.forName(owner).getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static Method method(String owner, String name) throws ReflectiveOperationException {
        Method method = Class.forName(owner).getDeclaredMethod(name);
        method.setAccessible(true);
        return method;
    }

    private static final class Block extends Buffer {
        @Override
        void attach(Object writer) {
        }

        @Override
        long bytes() {
            return 0;
        }

        @Override
        void writeOut() {
        }
    }

    private static final class Stripe extends Buffer {
        private final Field plain = field(IO + "orc.OrcOutputFormat$OrcRecordWriter", "writer");
        private final Field transactional = field(IO + "orc.OrcRecordUpdater", "writer");
        private final Method flushBatch = method(IO + "orc.WriterImpl", "flushInternalBatch");
        private final Field columns = field("org.apache.orc.impl.WriterImpl", "treeWriter");
        private final Method memory = method("org.apache.orc.impl.writer.TreeWriter", "estimateMemory");
        private final Method flush = method("org.apache.orc.impl.WriterImpl", "flushStripe");
        private Object file;

        Stripe() throws ReflectiveOperationException {
        }

        @Override
        void attach(Object writer) throws ReflectiveOperationException {
            file = (plain.getDeclaringClass().isInstance(writer) ? plain : transactional).get(writer);
        }

        /** Hive gathers 1,024 rows before ORC sees any. */
        @Override
        long bytes() throws ReflectiveOperationException {
            flushBatch.invoke(file);
            return (Long) memory.invoke(columns.get(file));
        }

        @Override
        void writeOut() throws ReflectiveOperationException {
            flush.invoke(file);
        }
    }

    private static final class RowGroup extends Buffer {
        private static final String WRITER = PARQUET + "InternalParquetRecordWriter";

        private final Field outer = field(IO + "parquet.write.ParquetRecordWriterWrapper", "realWriter");
        private final Field inner = field(PARQUET + "ParquetRecordWriter", "internalWriter");
        private final Field columns = field(WRITER, "columnStore");
        private final Field rows = field(WRITER, "recordCount");
        private final Field nextCheck = field(WRITER, "recordCountForNextMemCheck");
        private final Field limit = field(WRITER, "nextRowGroupSize");
        private final Method check = method(WRITER, "checkBlockSizeReached");
        private final Method memory =
            method("org.apache.parquet.column.ColumnWriteStore", "getAllocatedSize");
        private Object file;

        RowGroup() throws ReflectiveOperationException {
        }

        @Override
        void attach(Object writer) throws ReflectiveOperationException {
            file = inner.get(outer.get(writer));
        }

        @Override
        long bytes() throws ReflectiveOperationException {
            return rows.getLong(file) == 0 ? 0 : (Long) memory.invoke(columns.get(file));
        }

        /** Parquet sets both anew as it ends the row group. */
        @Override
        void writeOut() throws ReflectiveOperationException {
            nextCheck.setLong(file, 0);
            limit.setLong(file, -1);
            check.invoke(file);
        }
    }
}
