package ballast.task.writers;

import ballast.task.AddedOperator;
import ballast.task.vectors.BatchKeys;
import ballast.task.vectors.BatchRows;
import ballast.task.vectors.Selection;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.VectorFileSinkOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.DynamicPartitionCtx;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Stands in front of a vectorized file sink that writes ORC or Parquet, and splits each batch into runs of
 * rows that go to one file. The sink gets the first row of a run, so that it opens the file and makes its
 * checks. {@link Batches} adds the rest. After the sorted shuffle, a bucket's number is one more column
 * behind the partition keys.
 */
public final class BatchOperator extends AddedOperator {
    private static final long serialVersionUID = 1L;
    /** A shorter run is as quick row by row. */
    private static final int LEAST_RUN = 8;

    private transient BatchRows rows;
    private transient BatchKeys keys;
    private transient Selection selection;
    private transient Batches batches;

    /** For Kryo. */
    BatchOperator() {
    }

    public BatchOperator(Operator<?> sink) {
        super(sink);
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        rows = null;
    }

    /** Runs at the first batch, because the sink is initialized only after this operator. */
    private void prepare(VectorFileSinkOperator sink) throws HiveException {
        TypeInfo[] types = ((StructObjectInspector) sink.getInputObjInspectors()[0]).getAllStructFieldRefs()
            .stream().map(field -> field.getFieldObjectInspector().getTypeName())
            .map(TypeInfoUtils::getTypeInfoFromTypeString).toArray(TypeInfo[]::new);
        List<Integer> projected = sink.getInputVectorizationContext().getProjectedColumns();
        int[] columns = projected.stream().limit(types.length).mapToInt(Integer::intValue).toArray();
        DynamicPartitionCtx dynamic = sink.getConf().getDynPartCtx();
        int firstKey = dynamic == null || dynamic.getNumDPCols() == 0 ? types.length
            : Utilities.getDPColOffset(sink.getConf());
        keys = new BatchKeys(Arrays.copyOfRange(columns, firstKey, columns.length));
        selection = new Selection();
        batches = Batches.of(sink.getConf());
        rows = new BatchRows(types, columns, new Object[types.length], firstKey);
    }

    @Override
    public void process(Object data, int tag) throws HiveException {
        FileSinkOperator sink = (FileSinkOperator) getChildOperators().get(0);
        if (rows == null) {
            prepare((VectorFileSinkOperator) sink);
        }
        VectorizedRowBatch batch = (VectorizedRowBatch) data;
        int[] all = selection.of(batch);
        boolean[] starts = keys.starts(batch, all);
        int sent = 0;
        int end;
        for (int start = 0; start < batch.size; start = end) {
            end = start + 1;
            while (end < batch.size && !starts[end]) {
                end++;
            }
            for (int next = start; end - next >= LEAST_RUN; next = sent) {
                selection.send(sink, batch, all, sent, next + 1);
                sent = batches.append(sink, rows, batch, all, next + 1, end);
            }
        }
        // The empty append() tunes the last row's file, which may get only short runs.
        if (sent < batch.size) {
            selection.send(sink, batch, all, sent, batch.size);
            batches.append(sink, rows, batch, all, batch.size, batch.size);
        }
    }

    @Override
    protected void closeOp(boolean abort) {
        if (rows != null) {
            batches.log();
        }
    }
}
