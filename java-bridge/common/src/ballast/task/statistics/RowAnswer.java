package ballast.task.statistics;

import ballast.task.kernel.Column;
import ballast.task.kernel.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorUtils;
import org.apache.hadoop.io.Text;

/**
 * Takes the place of Hive 3's compute_stats() for one column, and collects its values for the kernel. Text
 * that is not ASCII is left to Hive, which decodes it and hashes it in the JVM's own character set.
 */
@SuppressWarnings("deprecation") // Hive's methods take AggregationBuffer
final class RowAnswer extends GenericUDAFEvaluator {
    private static final int MOST_ROWS = 256;
    private static final int MOST_TEXT = 16 << 10;

    /**
     * Wraps Hive's own buffer for a group. {@code number} is the group's summary, or -1 while no values wait
     * to be added to that buffer.
     */
    private final class Group extends AbstractAggregationBuffer {
        private final AbstractAggregationBuffer own;
        private int number = -1;

        Group(AggregationBuffer own) {
            this.own = (AbstractAggregationBuffer) own;
        }

        @Override
        public int estimate() {
            return own.estimate();
        }
    }

    private final GenericUDAFEvaluator original;
    private final PrimitiveObjectInspector inspector;
    private final Summaries summaries;
    private final Totals totals;
    private final Column view = new Column();
    private final VectorizedRowBatch held = new VectorizedRowBatch(1, MOST_ROWS);
    private final int[] numbers = new int[MOST_ROWS];
    private final byte[] text;
    /** The numbers of summaries that are free again. Hive flushes groups to save memory, so they recur. */
    private final Deque<Integer> unused = new ArrayDeque<>();
    private int textUsed;
    private int groups;
    private long rows;

    RowAnswer(GenericUDAFEvaluator original, PrimitiveObjectInspector inspector, Kind kind)
        throws ReflectiveOperationException {
        this.original = original;
        this.inspector = inspector;
        summaries = new Summaries(0, kind);
        summaries.wantSketches();
        totals = new Totals(summaries);
        text = new byte[kind == Kind.TEXT ? MOST_TEXT : 0];
        held.cols[0] = kind == Kind.TEXT ? new BytesColumnVector(MOST_ROWS)
            : kind == Kind.DOUBLE ? new DoubleColumnVector(MOST_ROWS) : new LongColumnVector(MOST_ROWS);
        held.cols[0].noNulls = false;
        held.size = 0;
    }

    long rows() {
        return rows;
    }

    @Override
    public AggregationBuffer getNewAggregationBuffer() throws HiveException {
        return new Group(original.getNewAggregationBuffer());
    }

    @Override
    public void aggregate(AggregationBuffer buffer, Object[] arguments) throws HiveException {
        iterate(buffer, arguments);
    }

    /**
     * The buffer may not be a {@link Group}: where hash aggregation does not pay, Hive turns to a buffer that
     * it made before Ballast took over. Hive's own function then gets the row.
     */
    @Override
    public void iterate(AggregationBuffer buffer, Object[] arguments) throws HiveException {
        rows++;
        if (!(buffer instanceof Group) || !hold(arguments[0])) {
            original.iterate(own(buffer), arguments);
            return;
        }
        Group group = (Group) buffer;
        if (group.number < 0) {
            group.number = unused.isEmpty() ? groups++ : unused.pop();
            // A NULL has Hive's buffer make its sketch, by whose size Hive decides when to flush. Totals
            // takes that NULL off the count again.
            original.iterate(group.own, new Object[] {null, arguments[1]});
        }
        numbers[held.size++] = group.number;
        if (held.size == MOST_ROWS) {
            summarize();
        }
    }

    private static AggregationBuffer own(AggregationBuffer buffer) {
        return buffer instanceof Group ? ((Group) buffer).own : buffer;
    }

    /** Puts the value in the next row of {@link #held}. Returns false for one that is left to Hive. */
    private boolean hold(Object value) {
        ColumnVector vector = held.cols[0];
        if (value != null && summaries.kind == Kind.BIGINT) {
            ((LongColumnVector) vector).vector[held.size] =
                PrimitiveObjectInspectorUtils.getLong(value, inspector);
        } else if (value != null && summaries.kind == Kind.DOUBLE) {
            ((DoubleColumnVector) vector).vector[held.size] =
                PrimitiveObjectInspectorUtils.getDouble(value, inspector);
        } else if (value != null && !holdText((Text) inspector.getPrimitiveWritableObject(value))) {
            return false;
        }
        vector.isNull[held.size] = value == null;
        return true;
    }

    private boolean holdText(Text value) {
        if (value == null || value.getLength() > MOST_TEXT) {
            return false;
        }
        if (value.getLength() > MOST_TEXT - textUsed) {
            summarize();
        }
        byte[] bytes = value.getBytes();
        int signs = 0;
        for (int i = 0; i < value.getLength(); i++) {
            signs |= bytes[i];
        }
        if (signs >= 0) {
            System.arraycopy(bytes, 0, text, textUsed, value.getLength());
            ((BytesColumnVector) held.cols[0]).setRef(held.size, text, textUsed, value.getLength());
            textUsed += value.getLength();
        }
        return signs >= 0;
    }

    private void summarize() {
        if (held.size > 0) {
            summaries.add(held, numbers, groups, view);
        }
        held.size = 0;
        textUsed = 0;
    }

    /** Adds the group's summary to Hive's own buffer, and returns that buffer. */
    private AggregationBuffer settle(AggregationBuffer buffer) throws HiveException {
        if (buffer instanceof Group && ((Group) buffer).number >= 0) {
            Group group = (Group) buffer;
            summarize();
            try {
                totals.add(group.number, group.own);
            } catch (IllegalAccessException e) {
                throw new HiveException(e);
            }
            summaries.clear(group.number);
            unused.push(group.number);
            group.number = -1;
        }
        return own(buffer);
    }

    @Override
    public Object evaluate(AggregationBuffer buffer) throws HiveException {
        return terminatePartial(buffer);
    }

    @Override
    public Object terminatePartial(AggregationBuffer buffer) throws HiveException {
        return original.terminatePartial(settle(buffer));
    }

    @Override
    public Object terminate(AggregationBuffer buffer) throws HiveException {
        return original.terminate(settle(buffer));
    }

    @Override
    public void merge(AggregationBuffer buffer, Object partial) throws HiveException {
        original.merge(settle(buffer), partial);
    }

    @Override
    public void reset(AggregationBuffer buffer) throws HiveException {
        original.reset(settle(buffer));
    }
}
