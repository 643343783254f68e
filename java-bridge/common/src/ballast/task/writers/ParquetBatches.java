package ballast.task.writers;

import static ballast.task.writers.Members.field;

import ballast.task.vectors.BatchRows;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.impl.ColumnWriteStoreV1;
import org.apache.parquet.column.impl.ColumnWriteStoreV2;
import org.apache.parquet.schema.MessageType;

/**
 * Gives rows to Parquet's column writers, a column at a time. After certain rows, Parquet checks whether to
 * end a page or a row group. Every column is filled up to such a row before the check, so Parquet decides as
 * it would row by row.
 */
final class ParquetBatches extends Batches {
    private static final String WRITER = Members.PARQUET + "InternalParquetRecordWriter";

    private final Field schema = field(WRITER, "schema");
    private final Field store = field(WRITER, "columnStore");
    private final Field groupRows = field(WRITER, "recordCount");
    private final Field groupCheck = field(WRITER, "recordCountForNextMemCheck");
    private final MethodHandle checkGroup = Members.handle(WRITER, "checkBlockSizeReached");
    private final Field pageRows = pageField("rowCount");
    private final Field pageCheck = pageField("rowCountForNextSizeCheck");
    private final ParquetValues values = new ParquetValues();
    /** The schema's columns, which are the same for every file of a sink. */
    private List<ColumnDescriptor> leaves;

    ParquetBatches(FileSinkDesc sink) throws ReflectiveOperationException {
        super(sink, "Parquet");
    }

    private static Field pageField(String name) throws NoSuchFieldException {
        Field field = FieldUtils.getField(ColumnWriteStoreV2.class, name, true);
        if (field == null) {
            throw new NoSuchFieldException(name);
        }
        return field;
    }

    /** Stops where a row group ends, since Hive must write the first row of the next to set it up. */
    @Override
    int write(FileSinkOperator sink, BatchRows rows, Slice slice) throws Throwable {
        if (slice.count == 0) {
            return 0;
        }
        Object file = writers.inner(sink);
        ColumnWriteStore group = (ColumnWriteStore) store.get(file);
        if (leaves == null) {
            leaves = ((MessageType) schema.get(file)).getColumns();
        }
        ColumnWriter[] columns = columns(group, rows.firstKey);
        if (columns == null || !values.attach(file)) {
            return 0;
        }
        int done = 0;
        while (done < slice.count && store.get(file) == group) {
            long rowsBefore = groupRows.getLong(file);
            Slice part = slice.part(done,
                Math.max(1, Math.min(groupCheck.getLong(file) - rowsBefore, rowsToPageCheck(group))));
            for (int column = 0; column < columns.length; column++) {
                new ParquetColumn(rows, column, columns[column], values).write(part);
            }
            for (int i = 0; i < part.count; i++) {
                group.endRecord();
            }
            groupRows.setLong(file, rowsBefore + part.count);
            checkGroup.invokeExact(file);
            done += part.count;
        }
        values.detach();
        return done;
    }

    /**
     * How many rows may be added before Parquet checks its pages. There is no limit for format version 1 in
     * Hive 3's Parquet, where each column ends its own pages.
     */
    private long rowsToPageCheck(ColumnWriteStore group) throws IllegalAccessException {
        return pageRows.getDeclaringClass().isInstance(group)
            ? pageCheck.getLong(group) - pageRows.getLong(group) : Integer.MAX_VALUE;
    }

    private static boolean isFlatAndOptional(ColumnDescriptor leaf) {
        return leaf.getPath().length == 1 && leaf.getMaxDefinitionLevel() == 1
            && leaf.getMaxRepetitionLevel() == 0;
    }

    /** The column writers, or null unless there are {@code count} flat, optional columns in a known store. */
    private ColumnWriter[] columns(ColumnWriteStore group, int count) {
        if (leaves.size() != count || !leaves.stream().allMatch(ParquetBatches::isFlatAndOptional)
            || group.getClass() != ColumnWriteStoreV1.class && group.getClass() != ColumnWriteStoreV2.class) {
            return null;
        }
        return leaves.stream().map(group::getColumnWriter).toArray(ColumnWriter[]::new);
    }
}
