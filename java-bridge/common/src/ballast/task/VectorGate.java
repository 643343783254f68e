package ballast.task;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;

/** The gate of a vectorized task. It divides each batch's selection of rows, and copies none of them. */
public final class VectorGate extends Gate {
    private static final long serialVersionUID = 1L;
    private static final int MOST_SPELLINGS = 4096;

    private int[] columns;
    private transient BatchRows rows;
    private transient BatchKeys keys;
    private transient Selection selection;
    /** By the key's bytes in the batch, which is quicker than by the partition's name. */
    private transient Map<BytesWritable, Lanes.Way> spellings;
    private transient DataOutputBuffer spelling;
    private transient BytesWritable probe;
    private transient Lanes.Way[] ways;
    private transient int[] chosen;

    /** For Kryo. */
    VectorGate() {
    }

    /** {@code columns} has each written column's place in a batch, or -1 for a constant. */
    public VectorGate(Operator<?> sender, ExprNodeDesc[] written, int[] columns) {
        super(sender, written);
        this.columns = columns;
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        Object[] constants = new Object[columns.length];
        Arrays.setAll(constants, i -> columns[i] < 0 ? BatchRows.constant(written[i]) : null);
        rows = new BatchRows(Arrays.stream(written).map(ExprNodeDesc::getTypeInfo).toArray(TypeInfo[]::new),
            columns, constants);
        keys = new BatchKeys(Arrays.stream(columns).skip(firstKey()).filter(place -> place >= 0).toArray());
        selection = new Selection();
        spellings = new HashMap<>();
        spelling = new DataOutputBuffer();
        probe = new BytesWritable();
        ways = new Lanes.Way[0];
    }

    @Override
    ObjectInspector[] inspectors() {
        return rows.inspectors;
    }

    @Override
    public void process(Object data, int tag) throws HiveException {
        VectorizedRowBatch batch = (VectorizedRowBatch) data;
        int size = batch.size;
        if (ways.length < size) {
            ways = new Lanes.Way[size];
            chosen = new int[size];
        }
        int[] all = selection.of(batch);
        try {
            for (int i = 0; i < size; i++) {
                ways[i] = i > 0 && keys.same(batch, all[i - 1], all[i]) ? ways[i - 1] : find(batch, all[i]);
            }
            lanes.decide(ways, size);
            for (int lane = -1; lane < lanes.open.size(); lane++) {
                int count = 0;
                for (int i = 0; i < size; i++) {
                    if (ways[i].lane == lane) {
                        chosen[count++] = all[i];
                    }
                }
                if (lane < 0) {
                    for (int i = 0; policy.witnesses != null && i < count; i++) {
                        int row = chosen[i];
                        witness(column -> rows.value(batch, row, column));
                    }
                    selection.send(reduceSink(), batch, chosen, 0, count);
                } else {
                    write(batch, count);
                }
            }
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }

    private Lanes.Way find(VectorizedRowBatch batch, int row) throws IOException {
        keys.spell(batch, row, spelling.reset());
        probe.set(spelling.getData(), 0, spelling.getLength());
        Lanes.Way way = spellings.get(probe);
        if (way == null) {
            way = find(rows.row(batch, row, firstKey()));
            if (spellings.size() < MOST_SPELLINGS && probe.getLength() <= Lanes.LONGEST_NAME) {
                spellings.put(new BytesWritable(probe.copyBytes()), way);
            }
        }
        return way;
    }

    private void write(VectorizedRowBatch batch, int count) throws HiveException {
        int singly = policy.batches ? Math.min(count, 1) : count;
        for (int i = 0; i < singly; i++) {
            laneSink().process(rows.row(batch, chosen[i], 0), 0);
        }
        if (singly < count) {
            OrcBatches.append(laneSink(), rows, firstKey(), batch, chosen, singly, count);
        }
    }

    @Override
    void drain() {
        if (policy.batches) {
            rows.logBatched();
        }
    }
}
