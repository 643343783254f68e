package ballast.task.writers;

import static ballast.task.writers.Members.field;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;

/**
 * Does for many rows what a full ACID table's writer does for each that is inserted: gives it an id, notes
 * that for the file's key index, and counts it. The writer's last row must have been of the same insert.
 */
final class RowIds {
    private static final String UPDATER = Members.IO + "orc.OrcRecordUpdater";
    private static final int INSERT = 0;
    /** The six columns of a full ACID file. */
    private static final int OPERATION = 0;
    private static final int FIRST_WRITE = 1;
    private static final int BUCKET = 2;
    private static final int ROW_ID = 3;
    private static final int LAST_WRITE = 4;
    private static final int ROW = 5;

    private final Field writeId = field(UPDATER, "currentWriteId");
    private final Field bucket = field(UPDATER, "bucket");
    private final Field nextId = field(UPDATER, "insertedRows");
    private final Field index = field(UPDATER, "indexBuilder");
    private final MethodHandle addKey =
        Members.handle(UPDATER + "$KeyIndexBuilder", "addKey", int.class, long.class, int.class, long.class);
    private final List<Field> counts = new ArrayList<>(
        Arrays.asList(nextId, field(UPDATER, "rowCountDelta"), field(UPDATER, "bufferedRows")));

    RowIds() throws ReflectiveOperationException {
        Field inserts = FieldUtils.getDeclaredField(nextId.getDeclaringClass(), "insertCount", true);
        if (inserts != null) { // Hive 3 has none
            counts.add(inserts);
        }
    }

    /** The vectors of the table's own columns, within the batch of a full ACID file. */
    static ColumnVector[] data(VectorizedRowBatch file) {
        return ((StructColumnVector) file.cols[ROW]).fields;
    }

    /** Gives ids to the next {@code count} rows of the file's batch. Call this before ORC gets them. */
    void give(Object updater, VectorizedRowBatch file, int count) throws Throwable {
        long write = ((LongWritable) writeId.get(updater)).get();
        int ownBucket = ((IntWritable) bucket.get(updater)).get();
        long first = nextId.getLong(updater);
        Object keys = index.get(updater);
        fill(file, OPERATION, count, INSERT);
        fill(file, FIRST_WRITE, count, write);
        fill(file, BUCKET, count, ownBucket);
        fill(file, LAST_WRITE, count, write);
        long[] ids = ((LongColumnVector) file.cols[ROW_ID]).vector;
        for (int i = 0; i < count; i++) {
            ids[file.size + i] = first + i;
            addKey.invokeExact(keys, INSERT, write, ownBucket, first + i);
        }
        for (Field counter : counts) {
            counter.setLong(updater, counter.getLong(updater) + count);
        }
    }

    private static void fill(VectorizedRowBatch file, int column, int count, long value) {
        Arrays.fill(((LongColumnVector) file.cols[column]).vector, file.size, file.size + count, value);
    }
}
