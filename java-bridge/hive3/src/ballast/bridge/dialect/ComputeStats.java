package ballast.bridge.dialect;

import ballast.task.kernel.Kind;
import ballast.task.statistics.RowGatherer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.hive.ql.exec.GroupByOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;

/** Recognises the calls of compute_stats() that a {@link RowGatherer} can answer. */
final class ComputeStats {
    private ComputeStats() {
    }

    static boolean isServed(Operator<?> groupBy) {
        GroupByDesc desc = (GroupByDesc) groupBy.getConf();
        return groupBy.getClass() == GroupByOperator.class && desc.getMode() == GroupByDesc.Mode.HASH
            && !desc.getBucketGroup() && Arrays.stream(kinds(groupBy)).anyMatch(Objects::nonNull)
            && RowGatherer.fitsHive();
    }

    static Kind[] kinds(Operator<?> groupBy) {
        return ((GroupByDesc) groupBy.getConf()).getAggregators().stream().map(ComputeStats::kindOf)
            .toArray(Kind[]::new);
    }

    /** Null for an aggregate that is left to Hive. */
    private static Kind kindOf(AggregationDesc call) {
        List<ExprNodeDesc> arguments = call.getParameters();
        if (call.getDistinct() || call.getMode() != GenericUDAFEvaluator.Mode.PARTIAL1
            || arguments.size() != 2 || !(arguments.get(1) instanceof ExprNodeConstantDesc)
            || !"hll".equals(((ExprNodeConstantDesc) arguments.get(1)).getValue())) {
            return null;
        }
        String type = arguments.get(0).getTypeString();
        switch (call.getGenericUDAFEvaluator().getClass().getName().replace(RowGatherer.FUNCTION, "")) {
            case "LongStatsEvaluator":
                return type.matches("(tiny|small|big)?int") ? Kind.BIGINT : null;
            case "DoubleStatsEvaluator":
                return type.matches("float|double") ? Kind.DOUBLE : null;
            case "StringStatsEvaluator":
                return type.equals("string") ? Kind.TEXT : null;
            default:
                return null;
        }
    }
}
