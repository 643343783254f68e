package ballast.bridge.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/**
 * A side branch of the plan in which Hive gathers the column statistics of the rows that it writes. It has
 * selects, and then a group-by that sketches each column's distinct values. Its results go on to a shuffle,
 * or to a temporary file if they are final.
 */
final class StatisticsBranch {
    /** The operator that the rows of the branch come to first. */
    final Operator<?> first;
    final Operator<?> groupBy;

    private StatisticsBranch(Operator<?> first, Operator<?> groupBy) {
        this.first = first;
        this.groupBy = groupBy;
    }

    /** Whether an aggregate function is one that only Hive's column statistics use. */
    static boolean isSketch(String function) {
        return function.startsWith("compute_bit_vector") || function.equals("compute_stats");
    }

    /** Whether an operator is a group-by that gathers column statistics. The library is told so. */
    static boolean sketches(Operator<?> operator) {
        return operator.getConf() instanceof GroupByDesc && ((GroupByDesc) operator.getConf())
            .getAggregators().stream().anyMatch(call -> isSketch(call.getGenericUDAFName()));
    }

    /** Whether an operator is such a group-by, or the reduce sink that sends one's results. */
    static boolean holdsSketches(Graph graph, Operator<?> operator) {
        return sketches(operator) || operator.getConf() instanceof ReduceSinkDesc
            && graph.parents(operator).stream().anyMatch(StatisticsBranch::sketches);
    }

    /** The branches that leave {@code fork} beside its child {@code main}. */
    private static Stream<StatisticsBranch> at(Operator<?> fork, Operator<?> main) {
        return Graph.children(fork).stream().filter(child -> child != main).map(StatisticsBranch::from)
            .filter(Objects::nonNull);
    }

    /** Null if none begins there. */
    private static StatisticsBranch from(Operator<?> first) {
        Operator<?> operator = first;
        while (operator.getConf() instanceof SelectDesc && Graph.children(operator).size() == 1) {
            operator = Graph.children(operator).get(0);
        }
        return sketches(operator) && operator.getParentOperators().size() == 1
            ? new StatisticsBranch(first, operator) : null;
    }

    /** The branches that see the rows of a file sink, on either side of the last shuffle. */
    static List<StatisticsBranch> of(Graph graph, Operator<?> sink) {
        List<StatisticsBranch> found = new ArrayList<>();
        search(graph, sink, true, found);
        return found;
    }

    /** Hive branches off just before the file sink, and may later put selects and a shuffle between. */
    private static void search(Graph graph, Operator<?> below, boolean mayCross,
                               List<StatisticsBranch> found) {
        List<Operator<?>> parents = graph.parents(below);
        if (parents.isEmpty() && mayCross) {
            graph.senders(below).forEach(sender -> search(graph, sender, false, found));
        }
        if (parents.size() != 1) {
            return;
        }
        int before = found.size();
        at(parents.get(0), below).forEach(found::add);
        if (found.size() == before && parents.get(0).getConf() instanceof SelectDesc) {
            search(graph, parents.get(0), mayCross, found);
        }
    }

    /**
     * The branches that run in an insert's writers and only gather statistics. There are none for a bucketed
     * table, since no branch is known to be safe there.
     */
    static List<StatisticsBranch> inWriters(Insert insert) {
        return insert.upstream().stream()
            .filter(above -> insert.buckets() == 0 && insert.graph.work(above) == insert.writer())
            .flatMap(above -> at(above, insert.sinks.get(0)))
            .filter(branch -> branch.endsInFile() || branch.end() instanceof ReduceSinkDesc)
            .collect(Collectors.toList());
    }

    boolean endsInFile() {
        Object end = end();
        return end instanceof FileSinkDesc && ((FileSinkDesc) end).getTable() == null;
    }

    /** The descriptor of its last operator in this vertex; null if it goes on to group by other things. */
    private Object end() {
        boolean onlySketches = true;
        Operator<?> operator = groupBy;
        for (; Graph.children(operator).size() == 1; operator = Graph.children(operator).get(0)) {
            onlySketches &= !(operator.getConf() instanceof GroupByDesc) || sketches(operator);
        }
        return onlySketches ? operator.getConf() : null;
    }
}
