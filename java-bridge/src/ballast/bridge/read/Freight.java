package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import ballast.task.blocks.Cargo;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.ReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorGroupByOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorReduceSinkOperator;
import org.apache.hadoop.hive.ql.exec.vector.VectorSelectOperator;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkLongOperator;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkMultiKeyOperator;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkObjectHashOperator;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkStringOperator;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.VectorGroupByDesc;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.hive.serde2.binarysortable.BinarySortableSerDe;

/**
 * Recognises what blocks need: a sorted shuffle from reduce sinks that send one record for each row, to
 * vectorized reducers that do not mind where a batch ends.
 */
final class Freight {
    private static final String LAZY_BINARY = "org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe2?";

    private Freight() {
    }

    static Cargo of(Insert insert, Shuffle shuffle) throws Trouble, SerDeException {
        ReduceWork writer = shuffle.writer;
        Trouble.unless(writer.getVectorMode() && writer.getReducer().getClass() == VectorSelectOperator.class,
            "its reducers are not vectorized");
        Trouble.unless(!writer.getNeedsTagging() && writer.getTagToValueDesc().size() == 1
            && writer.getTag() == 0
            && BinarySortableSerDe.class.getName().equals(writer.getKeyDesc().getSerdeClassName())
            && writer.getTagToValueDesc().get(0).getSerdeClassName().matches(LAZY_BINARY),
            "its shuffle has a format that Ballast does not know");
        // Statistics may depend on where a batch ends. With a sort column in the key, Hive gives the
        // reducers' group-bys a batch for each value of it.
        Trouble.unless(insert.graph.operators(GroupByDesc.class).stream()
            .filter(groupBy -> insert.graph.vertex(groupBy) == writer)
            .allMatch(groupBy -> !shuffle.sortsFiles && takesAnyBatches(groupBy)),
            "its writers also compute statistics");
        BinarySortableSerDe key = new BinarySortableSerDe();
        key.initialize(null, writer.getKeyDesc().getProperties(), null);
        Cargo cargo = new Cargo(writer.getVectorizedRowBatchCtx(), key.getSortOrders(), key.getNullMarkers(),
            key.getNotNullMarkers(), shuffle.sortsFiles);
        for (Operator<?> sender : shuffle.senders) {
            Trouble.unless(Arrays.<Class<?>>asList(ReduceSinkOperator.class, VectorReduceSinkOperator.class,
                VectorReduceSinkObjectHashOperator.class, VectorReduceSinkLongOperator.class,
                VectorReduceSinkStringOperator.class, VectorReduceSinkMultiKeyOperator.class)
                .contains(sender.getClass())
                && ((ReduceSinkDesc) sender.getConf()).getValueCols().size() == cargo.values()
                && ((ReduceSinkDesc) sender.getConf()).getKeyCols().size() == key.getSortOrders().length,
                "its reduce sinks are not those that Ballast knows");
        }
        return cargo;
    }

    private static boolean takesAnyBatches(Operator<?> groupBy) {
        return groupBy instanceof VectorGroupByOperator
            && Arrays.asList(VectorGroupByDesc.ProcessingMode.HASH,
            VectorGroupByDesc.ProcessingMode.STREAMING)
                .contains(((VectorGroupByDesc) ((VectorGroupByOperator) groupBy).getVectorDesc())
                    .getProcessingMode());
    }
}
