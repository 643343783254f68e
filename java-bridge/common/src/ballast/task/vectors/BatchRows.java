package ballast.task.vectors;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.HiveDecimalObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Takes values out of a batch for a file sink, with Hive's own conversions. */
public final class BatchRows {
    /** For each of the sink's columns: its place in a batch, or -1 for a constant. */
    public final int[] columns;
    public final ObjectInspector[] inspectors;
    public final SinkColumn[] types;
    /** The index of the first partition key. Only the columns before it are written to the files. */
    public final int firstKey;
    private final VectorExtractRow[] extractors;
    private final Object[] row;
    private final Object[] slot = new Object[1];

    public BatchRows(TypeInfo[] types, int[] columns, Object[] constants, int firstKey) throws HiveException {
        this.columns = columns;
        this.firstKey = firstKey;
        this.types = Arrays.stream(types).map(SinkColumn::new).toArray(SinkColumn[]::new);
        row = constants;
        inspectors = Arrays.stream(types).map(TypeInfoUtils::getStandardWritableObjectInspectorFromTypeInfo)
            .toArray(ObjectInspector[]::new);
        extractors = new VectorExtractRow[types.length];
        for (int i = 0; i < types.length; i++) {
            extractors[i] = new VectorExtractRow();
            extractors[i].init(new TypeInfo[] {types[i]}, new int[] {columns[i]});
        }
    }

    public static Object constant(ExprNodeDesc constant) {
        return ((ConstantObjectInspector) constant.getWritableObjectInspector()).getWritableConstantValue();
    }

    /** The vector of one of the sink's columns, or null for a constant. */
    public ColumnVector vector(VectorizedRowBatch batch, int column) {
        return columns[column] < 0 ? null : batch.cols[columns[column]];
    }

    /**
     * One value, as a file sink takes it. A vector may hold a decimal that is too long for its type. That is
     * rounded, or made NULL, as a shuffle would do.
     */
    public Object value(VectorizedRowBatch batch, int at, int column) {
        if (columns[column] < 0) {
            return row[column];
        }
        extractors[column].extractRow(batch, at, slot);
        return inspectors[column] instanceof HiveDecimalObjectInspector
            ? ((HiveDecimalObjectInspector) inspectors[column]).getPrimitiveWritableObject(slot[0]) : slot[0];
    }

    /** The row at {@code at}, with its columns from {@code first} on. The next call overwrites the array. */
    public Object[] row(VectorizedRowBatch batch, int at, int first) {
        for (int column = first; column < row.length; column++) {
            row[column] = value(batch, at, column);
        }
        return row;
    }
}
