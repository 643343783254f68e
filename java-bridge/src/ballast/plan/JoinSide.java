package ballast.plan;

import ballast.plan.Source.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** The input of a join to follow a key into: the large one if the key can be had from it. */
final class JoinSide {
    final List<Operator<?>> feeders;
    /** In terms of what the feeders put out. */
    final Source source;

    private JoinSide(List<Operator<?>> feeders, Source source) {
        this.feeders = feeders;
        this.source = source;
    }

    /** Null if the large side cannot be found. */
    static JoinSide choose(Graph graph, Operator<?> join, Source source) {
        JoinDesc desc = (JoinDesc) join.getConf();
        List<Byte> tags = new ArrayList<>(desc.getExprs().keySet());
        tags.removeIf(tag -> feeders(graph, join, tag).isEmpty());
        if (tags.isEmpty()) {
            return null;
        }
        byte large = isBroadcast(join) ? (byte) ((MapJoinDesc) desc).getPosBigTable()
            : tags.stream().max(Comparator.comparingLong(tag -> rows(feeders(graph, join, tag)))).get();
        if (!tags.contains(large)) {
            return null;
        }
        Source ofLarge = source.through(columns(join, large)::get).related(Relation.JOINED);
        for (byte tag : tags) {
            Source ofSmall = source.through(columns(join, tag)::get).related(Relation.LOOKUP);
            if (!ofLarge.hasAllKeys() && ofSmall.hasAllKeys()) {
                return new JoinSide(feeders(graph, join, tag), ofSmall);
            }
        }
        return new JoinSide(feeders(graph, join, large), ofLarge);
    }

    private static boolean isBroadcast(Operator<?> join) {
        return join.getConf() instanceof MapJoinDesc && !(join instanceof CommonMergeJoinOperator);
    }

    private static long rows(List<Operator<?>> feeders) {
        return feeders.stream().map(Operator::getStatistics)
            .mapToLong((Statistics known) -> known == null ? 0 : known.getNumRows()).sum();
    }

    /** The reduce sinks that feed the first operator of a reducer, without any broadcast. */
    static List<Operator<?>> shuffled(Graph graph, Operator<?> root) {
        List<Operator<?>> senders = graph.senders(root);
        senders.removeIf(sender -> feedsHashTable(graph, root, sender));
        return senders;
    }

    private static boolean feedsHashTable(Graph graph, Operator<?> root, Operator<?> sender) {
        return graph.operators().stream().anyMatch(join -> isBroadcast(join)
            && graph.vertex(join) == graph.vertex(root) && ((MapJoinDesc) join.getConf())
                .getParentToInput().containsValue(graph.vertex(sender).getName()))
            && !(graph.work(root) instanceof ReduceWork && ((ReduceWork) graph.work(root))
                .getTagToInput().containsValue(graph.vertex(sender).getName()));
    }

    /** A map join names the columns of a small side as they are before its reduce sink. */
    private static List<Operator<?>> feeders(Graph graph, Operator<?> join, byte tag) {
        List<Operator<?>> found = new ArrayList<>();
        if (isBroadcast(join) && tag == ((MapJoinDesc) join.getConf()).getPosBigTable()) {
            return graph.parents(join);
        }
        for (Operator<?> sender : graph.senders(join)) {
            String vertex = graph.vertex(sender).getName();
            if (!isBroadcast(join) && ((ReduceSinkDesc) sender.getConf()).getTag() == tag
                && !feedsHashTable(graph, join, sender)) {
                found.add(sender);
            } else if (isBroadcast(join)
                && vertex.equals(((MapJoinDesc) join.getConf()).getParentToInput().get((int) tag))) {
                found.addAll(graph.parents(sender));
            }
        }
        return found;
    }

    /** The join's output columns that one side gives: its own, and those equal to its join keys. */
    private static Map<String, ExprNodeDesc> columns(Operator<?> join, byte side) {
        JoinDesc desc = (JoinDesc) join.getConf();
        Map<String, ExprNodeDesc> columns = new HashMap<>();
        int at = 0;
        for (byte tag : desc.getTagOrder()) {
            for (ExprNodeDesc column : desc.getExprs().getOrDefault(tag, new ArrayList<>())) {
                if (at < desc.getOutputColumnNames().size()) {
                    columns.put(desc.getOutputColumnNames().get(at++),
                        tag == side ? column : equalColumn(join, column, tag, side));
                }
            }
        }
        return columns;
    }

    private static ExprNodeDesc equalColumn(Operator<?> join, ExprNodeDesc column, byte tag,
                                            byte side) {
        if (!((JoinDesc) join.getConf()).isNoOuterJoin()) {
            return null;
        }
        if (!isBroadcast(join)) { // all sides have the same names for the shuffle's key
            return column instanceof ExprNodeColumnDesc && ((ExprNodeColumnDesc) column).getColumn()
                .startsWith(Utilities.ReduceField.KEY + ".") ? column : null;
        }
        Map<Byte, List<ExprNodeDesc>> keys = ((MapJoinDesc) join.getConf()).getKeys();
        for (int i = 0; i < keys.get(tag).size(); i++) {
            if (keys.get(tag).get(i).isSame(column)) {
                return keys.get(side).get(i);
            }
        }
        return null;
    }
}
