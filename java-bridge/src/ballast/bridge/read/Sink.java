package ballast.bridge.read;

import ballast.bridge.base.Linkage;
import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.serde2.SerDeException;

/** What is recognised of one file sink. An edit that needs no more than this works for static inserts too. */
public final class Sink {
    public final Graph graph;
    /**
     * The group-bys of its column statistics that the kernel can serve. If they are found, there is at least
     * one.
     */
    public final Finding<List<Operator<?>>> groupBys;
    /** The file sink, if its writers can take whole batches. */
    public final Finding<Operator<?>> columnar;

    private final Operator<?> operator;

    Sink(Graph graph, Operator<?> operator) {
        this.graph = graph;
        this.operator = operator;
        groupBys = new Finding<>(this::findGroupBys);
        columnar = new Finding<>(this::findColumnar);
    }

    private List<Operator<?>> findGroupBys() throws Trouble {
        List<Operator<?>> found = StatisticsBranch.of(graph, operator).stream().map(branch -> branch.groupBy)
            .collect(Collectors.toList());
        Trouble.unless(!found.isEmpty(), "Hive gathers no column statistics for it");
        found.removeIf(groupBy -> !Dialect.mayGatherIn(groupBy));
        Trouble.unless(!found.isEmpty(), "its statistics are not gathered in vectorized tasks");
        found.removeIf(groupBy -> !Linkage.GAPS.containsKey("gatherer") && !Dialect.gathererServes(groupBy));
        Trouble.unless(!found.isEmpty(), "it has no column of a type that the kernel sketches");
        return found;
    }

    private Operator<?> findColumnar() throws Trouble {
        String obstacle = Columnar.obstacle(operator);
        Trouble.unless(obstacle == null, obstacle);
        return operator;
    }

    /** {@code target} is the user's table that it writes, or null. */
    void describe(ObjectNode json, String target) throws SerDeException {
        json.put("takes_batches", columnar.obstacle() == null);
        if (columnar.obstacle() != null) {
            json.put("no_batches", columnar.obstacle());
        }
        if (target == null) {
            return;
        }
        json.put("target", target);
        String mismatch = Typing.mismatch(graph, operator);
        if (mismatch != null) {
            json.put("mistyped", mismatch);
        }
        if (groupBys.obstacle() == null) {
            json.put("takes_statistics", true);
        } else {
            json.put("no_statistics", groupBys.obstacle());
        }
    }
}
