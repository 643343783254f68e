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

/** The guard of quicker column statistics: Hive 4's vectorized sketches of a plain column's distinct values. */
public final class Sketches {
    /** Each with the type of the vector that it reads. */
    private static final List<String> KNOWN = Arrays.asList("VectorUDAFComputeBitVectorLong LONG",
        "VectorUDAFComputeBitVectorDouble DOUBLE", "VectorUDAFComputeBitVectorString BYTES");

    private Sketches() {
    }

    public static List<VectorAggregationDesc> of(Operator<?> operator) {
        if (!(operator instanceof VectorGroupByOperator)) {
            return Collections.emptyList();
        }
        return Arrays.stream(((VectorGroupByDesc) ((VectorGroupByOperator) operator).getVectorDesc())
            .getVecAggrDescs()).filter(call -> call.getInputExpression() instanceof IdentityExpression
                && call.getInputExpression().getChildExpressions() == null
                && KNOWN.contains(call.getVecAggrClass().getSimpleName() + " " + call.getInputColVectorType()))
            .collect(Collectors.toList());
    }
}
