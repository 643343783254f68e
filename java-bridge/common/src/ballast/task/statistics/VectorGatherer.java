package ballast.task.statistics;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorGroupByOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorAggregateExpression;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;

/** The gatherer for Hive 4's vectorized group-by. It replaces aggregates with an {@link Answer} each. */
public final class VectorGatherer extends Gatherer {
    private static final long serialVersionUID = 1L;
    private static final Field AGGREGATES =
        FieldUtils.getField(VectorGroupByOperator.class, "aggregators", true);

    /** For Kryo. */
    VectorGatherer() {
    }

    public VectorGatherer(Operator<?> groupBy, Path faults) {
        super(groupBy, faults);
    }

    private static VectorGroupByDesc describe(Operator<?> groupBy) {
        return (VectorGroupByDesc) ((VectorGroupByOperator) groupBy).getVectorDesc();
    }

    /**
     * Whether this class can take over the group-by, and the kernel would make at least one sketch for it.
     */
    public static boolean serves(Operator<?> groupBy) {
        return AGGREGATES != null && groupBy.getClass() == VectorGroupByOperator.class
            && Arrays.asList(VectorGroupByDesc.ProcessingMode.HASH, VectorGroupByDesc.ProcessingMode.GLOBAL,
                VectorGroupByDesc.ProcessingMode.STREAMING).contains(describe(groupBy).getProcessingMode())
            && Arrays.stream(describe(groupBy).getVecAggrDescs()).map(Question::of)
                .anyMatch(question -> question != null && question.asks == Question.Asks.SKETCH);
    }

    @Override
    LongSupplier takeOver(Operator<?> groupBy) throws IllegalAccessException {
        VectorAggregationDesc[] originals = describe(groupBy).getVecAggrDescs();
        VectorAggregateExpression[] aggregates = (VectorAggregateExpression[]) AGGREGATES.get(groupBy);
        Groups groups = new Groups();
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
        return () -> groups.rows;
    }
}
