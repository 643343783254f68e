package ballast.task;

import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationBufferRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorAggregateExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorUDAFComputeBitVectorString;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.gen.VectorUDAFComputeBitVectorDouble;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.gen.VectorUDAFComputeBitVectorLong;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;

/**
 * Stands in for Hive 4's sketch of a column's distinct values, and keeps from it the values that it has
 * lately been given. A value that a sketch has seen does not change it, yet while the values are few,
 * Hive looks each one up in a map. Values are remembered whole, so none is skipped by mistake.
 */
public final class NewValues extends VectorAggregateExpression {
    private static final long serialVersionUID = 1L;
    private static final int SLOT_BITS = 10;
    private static final int LONGEST_TEXT = 2 * Long.BYTES - 1;
    /** A column whose values seldom repeat is left alone for so many rows. */
    private static final int REST_ROWS = 50_000;
    private static final int TRIAL_ROWS = 2_000;

    private final VectorAggregateExpression sketch;
    private final transient Object[] owners = new Object[1 << SLOT_BITS];
    /** For each slot: the value's two halves, and the era in which its owner was given it. */
    private final transient long[] slots = new long[3 << SLOT_BITS];
    private final transient Selection selection = new Selection();
    private transient int[] kept = new int[0];
    private transient VectorAggregationBufferRow[] keptGroups;
    private transient long era;
    private transient long resting;
    private transient int tried;
    private transient int skipped;

    /** Hive finds this by reflection. */
    public NewValues(VectorAggregationDesc desc) {
        super(desc);
        ColumnVector.Type type = desc.getInputColVectorType();
        sketch = type == ColumnVector.Type.LONG ? new VectorUDAFComputeBitVectorLong(desc)
            : type == ColumnVector.Type.DOUBLE ? new VectorUDAFComputeBitVectorDouble(desc)
            : new VectorUDAFComputeBitVectorString(desc);
    }

    @Override
    public void aggregateInput(AggregationBuffer buffer, VectorizedRowBatch batch) throws HiveException {
        int count = sift(batch, buffer, null, 0);
        if (count < 0) {
            sketch.aggregateInput(buffer, batch);
        } else {
            selection.show(some -> sketch.aggregateInput(buffer, some), batch, kept, 0, count);
        }
    }

    @Override
    public void aggregateInputSelection(VectorAggregationBufferRow[] groups, int place,
                                        VectorizedRowBatch batch) throws HiveException {
        int count = sift(batch, null, groups, place);
        if (count < 0) {
            sketch.aggregateInputSelection(groups, place, batch);
        } else {
            selection.show(some -> sketch.aggregateInputSelection(keptGroups, place, some), batch, kept, 0,
                count);
        }
    }

    /** Returns the count of rows that it has put in {@link #kept}, or -1 to keep them all. */
    private int sift(VectorizedRowBatch batch, Object only, VectorAggregationBufferRow[] groups, int place) {
        resting -= batch.size;
        if (resting > 0) {
            return -1;
        }
        if (kept.length < batch.size) {
            kept = new int[batch.size];
            keptGroups = new VectorAggregationBufferRow[batch.size];
        }
        ColumnVector column = batch.cols[inputExpression.getOutputColumnNum()];
        int[] all = selection.of(batch);
        int count = 0;
        for (int i = 0; i < batch.size; i++) {
            int at = column.isRepeating ? 0 : all[i];
            if (BatchKeys.isNull(column, at)
                || isNew(groups == null ? only : groups[i].getAggregationBuffer(place), column, at)) {
                keptGroups[count] = groups == null ? null : groups[i];
                kept[count++] = all[i];
            }
        }
        tried += batch.size;
        skipped += batch.size - count;
        if (tried >= TRIAL_ROWS) {
            resting = 2 * skipped < tried ? REST_ROWS : 0;
            tried = 0;
            skipped = 0;
        }
        return count;
    }

    private boolean isNew(Object owner, ColumnVector column, int at) {
        if (column instanceof LongColumnVector) {
            return isNew(owner, ((LongColumnVector) column).vector[at], 0);
        }
        if (column instanceof DoubleColumnVector) {
            return isNew(owner, Double.doubleToRawLongBits(((DoubleColumnVector) column).vector[at]), 0);
        }
        BytesColumnVector text = (BytesColumnVector) column;
        if (text.length[at] > LONGEST_TEXT) {
            return true;
        }
        long high = 0;
        long low = 1; // marks the length
        for (int i = text.start[at]; i < text.start[at] + text.length[at]; i++) {
            high = high << Byte.SIZE | low >>> Long.SIZE - Byte.SIZE;
            low = low << Byte.SIZE | text.vector[at][i] & 0xff;
        }
        return isNew(owner, low, high);
    }

    private boolean isNew(Object owner, long low, long high) {
        long mixed = (low ^ low >>> Integer.SIZE) * KeyColumn.STEP + high + System.identityHashCode(owner);
        int slot = (int) (mixed * KeyColumn.STEP >>> Long.SIZE - SLOT_BITS);
        if (owners[slot] == owner && slots[3 * slot] == low && slots[3 * slot + 1] == high
            && slots[3 * slot + 2] == era) {
            return false;
        }
        owners[slot] = owner;
        slots[3 * slot] = low;
        slots[3 * slot + 1] = high;
        slots[3 * slot + 2] = era;
        return true;
    }

    /** Hive may empty a sketch once it has written it out, and use it for another partition. */
    @Override
    public void assignRowColumn(VectorizedRowBatch batch, int row, int column, AggregationBuffer buffer)
        throws HiveException {
        era++;
        sketch.assignRowColumn(batch, row, column, buffer);
    }

    @Override
    public void reset(AggregationBuffer buffer) throws HiveException {
        era++;
        sketch.reset(buffer);
    }

    @Override
    public AggregationBuffer getNewAggregationBuffer() throws HiveException {
        return sketch.getNewAggregationBuffer();
    }

    @Override
    public long getAggregationBufferFixedSize() {
        return sketch.getAggregationBufferFixedSize();
    }

    @Override
    public boolean matches(String name, ColumnVector.Type input, ColumnVector.Type output,
                           GenericUDAFEvaluator.Mode stage) {
        return sketch.matches(name, input, output, stage);
    }
}
