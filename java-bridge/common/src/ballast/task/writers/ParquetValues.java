package ballast.task.writers;

import static ballast.task.writers.Members.field;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import org.apache.parquet.io.api.RecordConsumer;

/** Writes single values to a Parquet row group with Hive's own conversion, outside any whole row. */
final class ParquetValues {
    private static final String HIVE = Members.IO + "parquet.write.DataWritableWriter";
    private static final String TIMESTAMPS = HIVE + "$TimestampDataWriter";
    private static final String UNCHECKED =
        "org.apache.parquet.io.MessageColumnIO$MessageColumnIORecordConsumer";

    private final Field support = field(Members.PARQUET + "InternalParquetRecordWriter", "writeSupport");
    private final Field groupWriter = field(Members.IO + "parquet.write.DataWritableWriteSupport", "writer");
    private final Field groupConsumer = field(HIVE, "recordConsumer");
    private final Field rowWriter = field(HIVE, "messageWriter");
    private final Field valueWriters = field(HIVE + "$GroupDataWriter", "structWriters");
    private final MethodHandle write = Members.handle(HIVE + "$DataWriter", "write", Object.class);
    private final Class<?> timestamps = Class.forName(TIMESTAMPS);
    /** Hive 4's test of whether a timestamp can be written. Null on Hive 3, which writes every timestamp. */
    private final MethodHandle hasPlace = rangeCheck();
    private RecordConsumer consumer;
    private Object[] writers;

    ParquetValues() throws ReflectiveOperationException {
    }

    private static MethodHandle rangeCheck() throws ReflectiveOperationException {
        try {
            return Members.handle(TIMESTAMPS, "isValidTimestamp", Object.class);
        } catch (NoSuchMethodException e) {
            return null;
        }
    }

    /**
     * Attaches this to the file's open row group. Returns false if Hive has written no row to that group yet,
     * or if Parquet is set to validate each row.
     */
    boolean attach(Object file) throws IllegalAccessException {
        Object group = groupWriter.get(support.get(file));
        Object row = rowWriter.get(group);
        if (row == null || !groupConsumer.get(group).getClass().getName().equals(UNCHECKED)) {
            return false;
        }
        consumer = (RecordConsumer) groupConsumer.get(group);
        writers = (Object[]) valueWriters.get(row);
        return true;
    }

    /** Lets go of the row group, so that it is not kept in memory once it has ended. */
    void detach() {
        consumer = null;
        writers = null;
    }

    /** False, with nothing written, for a value that Hive writes as NULL. */
    boolean write(int column, Object value) throws Throwable {
        Object writer = writers[column];
        if (value == null || hasPlace != null && timestamps.isInstance(writer)
            && !(boolean) hasPlace.invokeExact(writer, value)) {
            return false;
        }
        consumer.startMessage();
        consumer.startField("", column);
        write.invokeExact(writer, value);
        consumer.endField("", column);
        return true;
    }
}
