package ballast.bridge.read;

import ballast.bridge.base.Linkage;
import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;

/** The group-bys in which Hive gathers column statistics of the rows that go to one file sink. */
public final class Sketches {
    private Sketches() {
    }

    /** Those that the kernel can serve, which is at least one. */
    public static List<Operator<?>> of(Graph graph, Operator<?> sink) throws Trouble {
        List<Operator<?>> found = new ArrayList<>();
        search(graph, sink, true, found);
        Trouble.unless(!found.isEmpty(), "Hive gathers no column statistics for it");
        found.removeIf(groupBy -> !Dialect.mayGatherIn(groupBy));
        Trouble.unless(!found.isEmpty(), "its statistics are not gathered in vectorized tasks");
        found.removeIf(groupBy -> !Linkage.GAPS.containsKey("gatherer") && !Dialect.gathererServes(groupBy));
        Trouble.unless(!found.isEmpty(), "it has no column of a type that the kernel sketches");
        return found;
    }

    /** Whether an aggregate function is one that Hive's automatic column statistics use. */
    static boolean isSketch(String function) {
        return function.startsWith("compute_bit_vector") || function.equals("compute_stats");
    }

    static boolean isGatheredBy(Operator<?> operator) {
        return operator.getConf() instanceof GroupByDesc && ((GroupByDesc) operator.getConf())
            .getAggregators()
            .stream().anyMatch(call -> isSketch(call.getGenericUDAFName()));
    }

    /** Hive branches off just before the file sink, and may later put selects and a shuffle between. */
    private static void search(Graph graph, Operator<?> below, boolean mayCross, List<Operator<?>> found) {
        List<Operator<?>> parents = graph.parents(below);
        if (parents.isEmpty() && mayCross) {
            graph.senders(below).forEach(sender -> search(graph, sender, false, found));
        }
        if (parents.size() != 1) {
            return;
        }
        int before = found.size();
        Graph.children(parents.get(0)).stream().filter(branch -> branch != below)
            .forEach(branch -> follow(branch, found));
        if (found.size() == before && parents.get(0).getConf() instanceof SelectDesc) {
            search(graph, parents.get(0), mayCross, found);
        }
    }

    private static void follow(Operator<?> branch, List<Operator<?>> found) {
        if (branch.getConf() instanceof SelectDesc && Graph.children(branch).size() == 1) {
            follow(Graph.children(branch).get(0), found);
        } else if (isGatheredBy(branch) && branch.getParentOperators().size() == 1) {
            found.add(branch);
        }
    }
}
