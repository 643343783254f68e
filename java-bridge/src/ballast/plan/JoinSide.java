package ballast.plan;

import ballast.plan.Source.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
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
    static JoinSide choose(KeyTracer tracer, Operator<?> join, Source source) {
        Graph graph = tracer.graph;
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
        Source ofLarge = source.through(columns(tracer, join, large)).related(Relation.JOINED);
        tags.removeIf(tag -> tag == large || ofLarge.hasAllKeys());
        for (byte tag : tags) {
            Source ofSmall = source.through(columns(tracer, join, tag)).related(Relation.LOOKUP);
            if (ofSmall.hasAllKeys()) {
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

    /** The join's output columns that one side gives: its own, and those that follow from its keys. */
    private static Function<String, ExprNodeDesc> columns(KeyTracer tracer, Operator<?> join, byte side) {
        JoinDesc desc = (JoinDesc) join.getConf();
        return name -> {
            int at = desc.getOutputColumnNames().indexOf(name);
            for (byte tag : new TreeSet<>(desc.getExprs().keySet())) {
                List<ExprNodeDesc> columns = desc.getExprs().get(tag);
                if (at >= 0 && at < columns.size()) {
                    return tag == side ? columns.get(at) : carryOver(tracer, join, columns.get(at), tag,
                        side);
                }
                at -= columns.size();
            }
            return null;
        };
    }

    /** Hive computes substr(d.day, 1, 7) before a join on d.day = f.day. This makes it f's again. */
    private static ExprNodeDesc carryOver(KeyTracer tracer, Operator<?> join, ExprNodeDesc column,
                                          byte from, byte to) {
        List<Operator<?>> feeders = feeders(tracer.graph, join, from);
        if (!((JoinDesc) join.getConf()).isNoOuterJoin() || feeders.size() != 1) {
            return null;
        }
        List<ExprNodeDesc> wanted = new ArrayList<>(joinKeys(join, from, feeders.get(0)));
        wanted.add(column);
        List<ExprNodeDesc> traced = tracer.atScan(feeders.get(0), wanted);
        List<ExprNodeDesc> equal = joinKeys(join, to, feeders.get(0));
        Map<String, ExprNodeDesc> renamed = new HashMap<>();
        for (int i = 0; traced != null && i < equal.size(); i++) {
            if (traced.get(i) instanceof ExprNodeColumnDesc) {
                renamed.put(((ExprNodeColumnDesc) traced.get(i)).getColumn(), equal.get(i));
            }
        }
        return traced == null ? null : Expressions.substitute(traced, renamed::get).get(equal.size());
    }

    /** All sides of a shuffled join have the same names for its key. */
    private static List<ExprNodeDesc> joinKeys(Operator<?> join, byte side, Operator<?> anySender) {
        if (isBroadcast(join)) {
            return ((MapJoinDesc) join.getConf()).getKeys().get(side);
        }
        ReduceSinkDesc sink = (ReduceSinkDesc) anySender.getConf();
        List<ExprNodeDesc> keys = new ArrayList<>();
        for (String name : sink.getOutputKeyColumnNames()) {
            keys.add(new ExprNodeColumnDesc(sink.getKeyCols().get(keys.size()).getTypeInfo(),
                Utilities.ReduceField.KEY + "." + name, null, false));
        }
        return keys;
    }
}
