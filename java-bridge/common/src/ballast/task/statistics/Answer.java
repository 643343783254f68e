package ballast.task.statistics;

import java.lang.reflect.Field;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLog;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationBufferRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorAggregateExpression;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;

/**
 * Takes the place of one of Hive's vectorized aggregates, and gives the same result from the kernel's summary
 * of its column. The first Answer in a group-by <em>leads</em>: it makes the groups, and has each batch
 * summarized for all the Answers.
 */
final class Answer extends VectorAggregateExpression {
    private static final long serialVersionUID = 1L;
    private static final Field ESTIMATE = FieldUtils.getField(HyperLogLog.class, "cachedCount", true);
    private static final Field IS_STALE = FieldUtils.getField(HyperLogLog.class, "invalidateCount", true);

    private final transient Groups groups;
    private final transient Summaries summaries;
    private final Question.Asks asks;
    private final boolean leads;

    Answer(VectorAggregationDesc original, Question.Asks asks, Summaries summaries, Groups groups,
           boolean leads) {
        super(original);
        this.asks = asks;
        this.summaries = summaries;
        this.groups = groups;
        this.leads = leads;
    }

    /** Hive asks the aggregates in their order, so the leader makes a group and the others then share it. */
    @Override
    public AggregationBuffer getNewAggregationBuffer() {
        return leads ? groups.add() : groups.latest;
    }

    @Override
    public void aggregateInput(AggregationBuffer buffer, VectorizedRowBatch batch) {
        if (leads && batch.size > 0) {
            groups.gather(batch, groups.of(buffer));
        }
    }

    @Override
    public void aggregateInputSelection(VectorAggregationBufferRow[] buffers, int place,
                                        VectorizedRowBatch batch) {
        if (leads) {
            groups.gather(batch, buffers, place);
        }
    }

    @Override
    public void reset(AggregationBuffer buffer) {
        groups.of(buffer).reset();
    }

    /** Adds nothing: Hive has already allowed for the buffer of its own aggregate, which is no smaller. */
    @Override
    public long getAggregationBufferFixedSize() {
        return 0;
    }

    /** The compiler never chooses this class. */
    @Override
    public boolean matches(String name, ColumnVector.Type input, ColumnVector.Type output,
                           GenericUDAFEvaluator.Mode wanted) {
        return false;
    }

    @Override
    public void assignRowColumn(VectorizedRowBatch batch, int row, int column, AggregationBuffer buffer) {
        groups.settle();
        Groups.Group group = groups.of(buffer);
        ColumnVector to = batch.cols[column];
        long values = summaries.get(group.number, Summaries.VALUES);
        to.isNull[row] = values == 0 && (asks == Question.Asks.LEAST || asks == Question.Asks.MOST
            || asks == Question.Asks.SKETCH && !group.hadBatch);
        if (to.isNull[row]) {
            to.noNulls = false;
        } else if (asks == Question.Asks.SKETCH) {
            byte[] sketch = serialize(summaries.sketch(group.number));
            ((BytesColumnVector) to).setRef(row, sketch, 0, sketch.length);
        } else if (asks == Question.Asks.MEAN_LENGTH) {
            assignMean(((StructColumnVector) to).fields, row, group.number);
        } else {
            long word = asks == Question.Asks.COUNT ? values
                : summaries.get(group.number, asks == Question.Asks.LEAST ? Summaries.LEAST : Summaries.MOST);
            if (to instanceof DoubleColumnVector) {
                ((DoubleColumnVector) to).vector[row] = Double.longBitsToDouble(word);
            } else {
                ((LongColumnVector) to).vector[row] = word;
            }
        }
    }

    /**
     * A serialized sketch begins with its estimate, which is slow to work out and which a reducer ignores. So
     * a partial result is given a dummy estimate.
     */
    private byte[] serialize(HyperLogLog sketch) {
        if (mode == GenericUDAFEvaluator.Mode.PARTIAL1 && ESTIMATE != null && IS_STALE != null) {
            try {
                ESTIMATE.setLong(sketch, 1);
                IS_STALE.setBoolean(sketch, false);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
        return sketch.serialize();
    }

    /**
     * The partial result of avg() is a count, a sum, and a field that only carries a type. A NULL counts as a
     * text of length 0.
     */
    private void assignMean(ColumnVector[] fields, int row, int group) {
        ((LongColumnVector) fields[AVERAGE_COUNT_FIELD_INDEX]).vector[row] =
            summaries.get(group, Summaries.VALUES) + summaries.get(group, Summaries.NULLS);
        ((DoubleColumnVector) fields[AVERAGE_SUM_FIELD_INDEX]).vector[row] = summaries.get(group,
            Summaries.SUM);
        ColumnVector type = fields[AVERAGE_SOURCE_FIELD_INDEX];
        type.isRepeating = true;
        type.noNulls = false;
        type.isNull[0] = true;
    }
}
