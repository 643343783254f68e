package ballast.task.statistics;

import ballast.task.kernel.KernelOperator;
import java.lang.reflect.Field;
import java.util.Arrays;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorGroupByOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorAggregateExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.slf4j.LoggerFactory;

/**
 * Stands in front of the group-by that gathers an insert's column statistics. Before the first batch, it
 * puts an {@link Answer} in the place of each aggregate that the kernel can work out. The group-by still
 * finds each row's partition, runs the other aggregates, and sends the results to Hive's own reducers.
 */
public final class Gatherer extends KernelOperator {
    private static final long serialVersionUID = 1L;
    private static final Field AGGREGATES =
        FieldUtils.getField(VectorGroupByOperator.class, "aggregators", true);

    private transient boolean begun;
    private transient Groups groups;

    /** For Kryo. */
    Gatherer() {
    }

    public Gatherer(Operator<?> groupBy, Path faults) {
        super(groupBy, faults);
    }

    private static VectorGroupByDesc describe(Operator<?> groupBy) {
        return (VectorGroupByDesc) ((VectorGroupByOperator) groupBy).getVectorDesc();
    }

    /** Whether it is a group-by of this Hive in which the kernel would make a sketch. */
    public static boolean serves(Operator<?> groupBy) {
        return AGGREGATES != null && groupBy.getClass() == VectorGroupByOperator.class
            && Arrays.asList(VectorGroupByDesc.ProcessingMode.HASH, VectorGroupByDesc.ProcessingMode.GLOBAL,
                VectorGroupByDesc.ProcessingMode.STREAMING).contains(describe(groupBy).getProcessingMode())
            && Arrays.stream(describe(groupBy).getVecAggrDescs()).map(Question::of)
                .anyMatch(question -> question != null && question.asks == Question.Asks.SKETCH);
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        begun = false; // a container runs a cached plan again
        groups = null;
    }

    @Override
    public void process(Object batch, int tag) throws HiveException {
        Operator<?> groupBy = getChildOperators().get(0);
        if (!begun && hasKernel()) {
            try {
                takeOver(describe(groupBy).getVecAggrDescs(),
                    (VectorAggregateExpression[]) AGGREGATES.get(groupBy));
            } catch (IllegalAccessException e) {
                throw new HiveException(e);
            }
        }
        begun = true;
        groupBy.process(batch, 0);
    }

    private void takeOver(VectorAggregationDesc[] originals, VectorAggregateExpression[] aggregates) {
        groups = new Groups();
        boolean leads = true;
        for (int i = 0; i < originals.length; i++) {
            Question question = Question.of(originals[i]);
            Summaries summaries = question == null ? null : groups.find(question.column, question.kind);
            if (summaries == null) {
                continue;
            }
            if (question.asks == Question.Asks.SKETCH) {
                summaries.wantSketches();
            }
            aggregates[i] = new Answer(originals[i], question.asks, summaries, groups, leads);
            leads = false;
        }
    }

    @Override
    protected void closeOp(boolean abort) {
        if (groups != null && !abort) {
            LoggerFactory.getLogger(Gatherer.class).info("Ballast gathered the statistics of {} rows",
                groups.rows);
        }
        groups = null;
    }
}
