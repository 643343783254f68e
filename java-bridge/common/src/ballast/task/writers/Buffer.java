package ballast.task.writers;

import static ballast.task.writers.Members.field;
import static ballast.task.writers.Members.method;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/**
 * Measures and writes out the rows that an open file has in memory: an ORC stripe, or a Parquet row group.
 * Text and Avro hold only a block of a fixed size, which counts as nothing. ORC and Parquet offer none of
 * this in public, so it is reached through private members.
 */
public abstract class Buffer {
    /** ORC's or Parquet's own writer of the file. */
    Object file;
    private Writers writers;

    public abstract long bytes() throws ReflectiveOperationException;

    public abstract void writeOut() throws ReflectiveOperationException;

    /** A buffer for the sink's format, with no file yet. Throws if this Hive lacks a member that is used. */
    public static Buffer of(FileSinkDesc sink) throws ReflectiveOperationException {
        Buffer buffer = Writers.writesOrc(sink) ? new Stripe()
            : Writers.writesParquet(sink) ? new RowGroup() : new Block();
        buffer.writers = new Writers(sink);
        return buffer;
    }

    public static Buffer ofLastRow(FileSinkOperator sink) throws ReflectiveOperationException {
        Buffer buffer = of(sink.getConf());
        buffer.file = buffer.writers.inner(sink);
        return buffer;
    }

    private static final class Block extends Buffer {
        @Override
        public long bytes() {
            return 0;
        }

        @Override
        public void writeOut() {
        }
    }

    private static final class Stripe extends Buffer {
        private final Method flushBatch = method(Members.IO + "orc.WriterImpl", "flushInternalBatch");
        private final Field columns = field(Members.ORC + "WriterImpl", "treeWriter");
        private final Method memory = method(Members.ORC + "writer.TreeWriter", "estimateMemory");
        private final Method flush = method(Members.ORC + "WriterImpl", "flushStripe");

        Stripe() throws ReflectiveOperationException {
        }

        /** Hive gathers 1,024 rows before ORC sees any, so those are handed over first. */
        @Override
        public long bytes() throws ReflectiveOperationException {
            flushBatch.invoke(file);
            return (Long) memory.invoke(columns.get(file));
        }

        @Override
        public void writeOut() throws ReflectiveOperationException {
            flush.invoke(file);
        }
    }

    private static final class RowGroup extends Buffer {
        private static final String WRITER = Members.PARQUET + "InternalParquetRecordWriter";

        private final Field columns = field(WRITER, "columnStore");
        private final Field rows = field(WRITER, "recordCount");
        private final Field nextCheck = field(WRITER, "recordCountForNextMemCheck");
        private final Field limit = field(WRITER, "nextRowGroupSize");
        private final Method check = method(WRITER, "checkBlockSizeReached");
        private final Method memory =
            method("org.apache.parquet.column.ColumnWriteStore", "getAllocatedSize");

        RowGroup() throws ReflectiveOperationException {
        }

        @Override
        public long bytes() throws ReflectiveOperationException {
            return rows.getLong(file) == 0 ? 0 : (Long) memory.invoke(columns.get(file));
        }

        /** Makes Parquet's own check find the row group full. Parquet resets both fields as it ends it. */
        @Override
        public void writeOut() throws ReflectiveOperationException {
            nextCheck.setLong(file, 0);
            limit.setLong(file, -1);
            check.invoke(file);
        }
    }
}
