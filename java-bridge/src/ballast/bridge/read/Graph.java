package ballast.bridge.read;

import ballast.task.AddedOperator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.FetchTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/**
 * The operators of one job, joined up again across its vertices. Operators are told apart by their
 * descriptors, which vectorization keeps while it replaces the classes.
 */
public final class Graph {
    /** Null on MapReduce. */
    public final TezWork tez;
    /** What runs the job; null for a fetch. */
    public final Task<?> task;

    private final Map<Operator<?>, BaseWork> vertices = new LinkedHashMap<>();
    private final Map<Operator<?>, BaseWork> works = new LinkedHashMap<>();
    /**
     * The reduce sinks that send to each vertex, by its name. They are indexed because a long union has
     * thousands of operators, and each of its vertices asks.
     */
    private final Map<String, List<Operator<?>>> sendersByReceiver = new HashMap<>();
    private boolean hasTables;
    private FetchTask fetch;

    private Graph(Task<?> task, TezWork tez, List<BaseWork> all) {
        this.task = task;
        this.tez = tez;
        for (BaseWork vertex : all) {
            if (vertex instanceof MergeJoinWork) {
                add(vertex, ((MergeJoinWork) vertex).getMainWork());
                ((MergeJoinWork) vertex).getBaseWorkList().forEach(side -> add(vertex, side));
            } else {
                add(vertex, vertex);
            }
        }
        for (Operator<?> sender : operators(ReduceSinkDesc.class)) {
            sendersByReceiver.computeIfAbsent(((ReduceSinkDesc) sender.getConf()).getOutputName(),
                name -> new ArrayList<>()).add(sender);
        }
    }

    /** The jobs of a statement, or of the one that it explains. With none, what {@code fetch} reads. */
    static List<Graph> of(List<Task<?>> roots, FetchTask fetch) {
        List<Graph> graphs = new ArrayList<>();
        Utilities.getTezTasks(explained(roots))
            .forEach(task -> graphs.add(new Graph(task, task.getWork(), task.getWork().getAllWork())));
        Utilities.getMRTasks(explained(roots)).forEach(task -> graphs.add(new Graph(task, null,
            Stream.of(task.getWork().getMapWork(), task.getWork().getReduceWork()).filter(Objects::nonNull)
                .collect(Collectors.toList()))));
        FetchTask reader = isExplain(roots) ? (FetchTask) ((ExplainWork) roots.get(0).getWork())
            .getFetchTask()
            : fetch;
        if (graphs.isEmpty() && reader != null && reader.getWork().getSource() instanceof TableScanOperator) {
            MapWork work = new MapWork("");
            work.getAliasToWork().put("", reader.getWork().getSource());
            graphs.add(new Graph(null, null, Collections.singletonList(work)));
            graphs.get(0).fetch = reader;
        }
        return graphs;
    }

    /** Every task of a statement, those that run only on a condition too. */
    public static List<Task<?>> tasks(List<Task<?>> roots) {
        List<Task<?>> tasks = new ArrayList<>(explained(roots));
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i).getDependentTasks() != null) {
                tasks.get(i).getDependentTasks().stream().filter(task -> !tasks.contains(task))
                    .forEach(tasks::add);
            }
        }
        return tasks;
    }

    static List<Task<?>> explained(List<Task<?>> roots) {
        return isExplain(roots) ? ((ExplainWork) roots.get(0).getWork()).getRootTasks() : roots;
    }

    void describe(ObjectNode json) {
        json.put("engine", tez != null ? "tez" : fetch != null ? "fetch" : "mr")
            .put("limited", fetch != null && fetch.getWork().getLimit() >= 0)
            .put("union_inputs", tez == null ? 0 : tez.getAllWork().stream()
                .filter(UnionWork.class::isInstance).mapToInt(union -> tez.getParents(union).size()).sum());
    }

    static boolean isExplain(List<Task<?>> roots) {
        return roots.size() == 1 && roots.get(0).getWork() instanceof ExplainWork;
    }

    private void add(BaseWork vertex, BaseWork work) {
        Deque<Operator<?>> waiting = new ArrayDeque<>(work.getAllRootOperators());
        while (!waiting.isEmpty()) {
            Operator<?> operator = waiting.remove();
            if (vertices.putIfAbsent(operator, vertex) == null) {
                works.put(operator, work);
                waiting.addAll(children(operator));
            }
        }
    }

    /**
     * Gives each scan its table back. Hive 3 loses it when it copies the branches of a union. The table is
     * never sent to tasks.
     */
    void restoreTables(Tables tables) throws HiveException {
        if (tez == null || hasTables) {
            return;
        }
        for (Operator<?> operator : operators(TableScanDesc.class)) {
            if (((TableScanDesc) operator.getConf()).getTableMetadata() == null) {
                for (PartitionDesc read : ((MapWork) work(operator)).getAliasToPartnInfo().values()) {
                    ((TableScanDesc) operator.getConf()).setTableMetadata(tables.get(read.getTableName()));
                }
            }
        }
        hasTables = true;
    }

    /** The operators whose descriptor is of this class; all of them for {@code Object}. */
    public List<Operator<?>> operators(Class<?> kind) {
        return vertices.keySet().stream().filter(one -> kind == Object.class
            || kind.isInstance(one.getConf()))
            .collect(Collectors.toList());
    }

    public BaseWork vertex(Operator<?> operator) {
        return vertices.get(operator);
    }

    /** The vertex, or the side of it if it is a merge join. */
    public BaseWork work(Operator<?> operator) {
        return works.get(operator);
    }

    /** False for one that Ballast has put into the plan. */
    static boolean isHives(Operator<?> operator) {
        return !(operator instanceof AddedOperator);
    }

    /** The children in the same vertex. */
    public static List<Operator<?>> children(Operator<?> operator) {
        boolean none = operator.getConf() instanceof ReduceSinkDesc
            || operator.getChildOperators() == null;
        return none ? Collections.emptyList() : new ArrayList<>(operator.getChildOperators());
    }

    /** The parents in the same vertex that rows come from. */
    public List<Operator<?>> parents(Operator<?> operator) {
        List<Operator<?>> parents = new ArrayList<>();
        if (operator.getParentOperators() != null) {
            parents.addAll(operator.getParentOperators());
        }
        parents.removeIf(parent -> vertices.get(parent) != vertices.get(operator)
            || parent.getConf() instanceof ReduceSinkDesc);
        return parents;
    }

    /** The reduce sinks that send rows to the operator's vertex: shuffles and broadcasts. */
    public List<Operator<?>> senders(Operator<?> operator) {
        BaseWork vertex = vertices.get(operator);
        if (tez != null) {
            return new ArrayList<>(sendersByReceiver.getOrDefault(vertex.getName(), Collections.emptyList()));
        }
        return operators(ReduceSinkDesc.class).stream()
            .filter(sender -> vertex instanceof ReduceWork && vertices.get(sender) != vertex)
            .collect(Collectors.toList());
    }

    /** The operator, and every one whose rows may reach it. */
    public Set<Operator<?>> upstream(Operator<?> operator) {
        Set<Operator<?>> found = new LinkedHashSet<>();
        Set<BaseWork> entered = new HashSet<>();
        Deque<Operator<?>> waiting = new ArrayDeque<>(Collections.singleton(operator));
        while (!waiting.isEmpty()) {
            Operator<?> next = waiting.remove();
            if (found.add(next)) {
                waiting.addAll(parents(next));
                if (entered.add(vertices.get(next))) {
                    waiting.addAll(senders(next));
                }
            }
        }
        return found;
    }
}
