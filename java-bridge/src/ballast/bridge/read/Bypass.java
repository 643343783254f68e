package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import ballast.task.lanes.Gate;
import ballast.task.lanes.RowGate;
import ballast.task.lanes.VectorGate;
import ballast.task.writers.Buffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities.ReduceField;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationContext;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;

/**
 * Recognises what lanes need: a sorted shuffle that only carries its rows, so that a feeder has every one
 * of them just as the reducer would write it. Whether the table allows lanes, as one with buckets does not,
 * is for the library to say.
 */
public final class Bypass {
    /** One for each of the shuffle's senders, not yet in the plan. */
    public final List<Gate> gates = new ArrayList<>();

    Bypass(Insert insert, Shuffle shuffle) throws Trouble {
        Trouble.unless(insert.path.statistics().isEmpty(), "its writers also compute statistics");
        // A branch of a union writes into a folder of its own. The table's definition does not show that.
        Trouble.unless(!insert.desc().isLinkedFileSink(), "its partitions have subfolders");
        try {
            Buffer.of(insert.desc());
        } catch (ReflectiveOperationException e) {
            throw new Trouble("this Hive's writer does not show the memory of an open file");
        }
        for (Operator<?> sender : shuffle.senders) {
            gates.add(gate(sender, shuffle));
        }
    }

    private static boolean isPlain(ExprNodeDesc column) {
        return column instanceof ExprNodeColumnDesc ? !((ExprNodeColumnDesc) column).getColumn().contains(".")
            : column instanceof ExprNodeConstantDesc && column.getTypeInfo() instanceof PrimitiveTypeInfo
                && !"void".equals(column.getTypeString());
    }

    private static Gate gate(Operator<?> sender, Shuffle shuffle) throws Trouble {
        ReduceSinkDesc desc = (ReduceSinkDesc) sender.getConf();
        List<ExprNodeDesc> read = Stream.of(desc.getKeyCols(), desc.getValueCols(), desc.getPartitionCols())
            .flatMap(List::stream).collect(Collectors.toList());
        Trouble.unless(read.stream().allMatch(Bypass::isPlain)
            && (desc.getBucketCols() == null || desc.getBucketCols().isEmpty()),
            "its shuffle computes columns");
        ExprNodeDesc[] written = new ExprNodeDesc[shuffle.written.size()];
        for (int i = 0; i < written.length; i++) {
            ExprNodeDesc column = shuffle.written.get(i);
            written[i] = column instanceof ExprNodeColumnDesc
                ? origin(((ExprNodeColumnDesc) column).getColumn(), desc) : column;
            Trouble.unless(written[i] != null && isPlain(written[i])
                && written[i].getTypeInfo().equals(column.getTypeInfo()),
                "its writers compute or convert columns");
        }
        List<String> needed = new ArrayList<>(Expressions.columns(read).keySet());
        if (!(sender instanceof VectorizationOperator)) {
            return new RowGate(sender, written, needed);
        }
        VectorizationContext batch = ((VectorizationOperator) sender).getInputVectorizationContext();
        int[] places = new int[written.length];
        int[] sent = new int[needed.size()];
        try {
            for (int i = 0; i < sent.length; i++) {
                sent[i] = batch.getInputColumnIndex(needed.get(i));
            }
            for (int i = 0; i < written.length; i++) {
                places[i] = written[i] instanceof ExprNodeConstantDesc ? -1
                    : batch.getInputColumnIndex(((ExprNodeColumnDesc) written[i]).getColumn());
            }
        } catch (HiveException e) {
            throw new Trouble("its columns cannot be followed");
        }
        return new VectorGate(sender, written, places, sent,
            batch.getProjectedColumns().stream().mapToInt(Integer::intValue).toArray());
    }

    /** The expression that the reduce sink sends for the reducer's column {@code name}; or null. */
    private static ExprNodeDesc origin(String name, ReduceSinkDesc desc) {
        boolean key = name.startsWith(ReduceField.KEY + ".");
        List<String> names = key ? desc.getOutputKeyColumnNames() : desc.getOutputValueColumnNames();
        List<ExprNodeDesc> sent = key ? desc.getKeyCols() : desc.getValueCols();
        String column = name.substring(name.indexOf('.') + 1);
        int place = names.indexOf(column);
        boolean sure = place >= 0 && place == names.lastIndexOf(column) && names.size() == sent.size();
        return sure ? sent.get(place) : null;
    }
}
