package ballast.bridge.read;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorGroupByOperator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.IdentityExpression;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;

/** The guard of quick-stats: Hive 4's vectorized sketches of a plain column's distinct values. */
public final class Sketches {
    private static final String PACKAGE = "org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.";
    /** Each with the type of the vector that it reads. */
    private static final List<String> KNOWN = Arrays.asList("VectorUDAFComputeBitVectorLong LONG",
        "VectorUDAFComputeBitVectorDouble DOUBLE", "VectorUDAFComputeBitVectorString BYTES");

    private Sketches() {
    }

    public static List<VectorAggregationDesc> of(Operator<?> operator) {
        if (!(operator instanceof VectorGroupByOperator)) {
            return Collections.emptyList();
        }
        VectorGroupByDesc desc = (VectorGroupByDesc) ((VectorGroupByOperator) operator).getVectorDesc();
        return Arrays.stream(desc.getVecAggrDescs()).filter(Sketches::isKnown).collect(Collectors.toList());
    }

    private static boolean isKnown(VectorAggregationDesc call) {
        return KNOWN.contains(call.getVecAggrClass().getSimpleName() + " " + call.getInputColVectorType())
            && call.getVecAggrClass().getName().startsWith(PACKAGE)
            && call.getInputExpression() instanceof IdentityExpression
            && call.getInputExpression().getChildExpressions() == null;
    }
}
