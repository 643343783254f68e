package ballast.bridge.edit;

import ballast.bridge.dialect.Dialect;
import ballast.bridge.read.Shuffle;
import ballast.bridge.rebuild.Specification;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkCommonOperator;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkDesc;

/**
 * Mends the bucket numbers of a vectorized shuffle: see "The bucket's number" in docs/architecture.md. Every
 * shuffle that is routed or has blocks gets this.
 */
final class BucketKeys {
    private BucketKeys() {
    }

    static void mend(Shuffle shuffle, Specification wanted) {
        for (Operator<?> sender : shuffle.senders) {
            VectorExpression[] keys = sender instanceof VectorReduceSinkCommonOperator
                ? ((VectorReduceSinkDesc) ((VectorReduceSinkCommonOperator) sender).getVectorDesc())
                    .getVectorReduceSinkInfo().getReduceSinkKeyExpressions() : null;
            for (int i = 0; keys != null && i < keys.length; i++) {
                int place = i;
                wanted.change(keys[i], Dialect.mendKey(keys[i]), key -> keys[place] = key);
            }
        }
    }
}
