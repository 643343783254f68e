package ballast.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverMergeFiles.ConditionalResolverMergeFilesCtx;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.MapredWork;
import org.apache.hadoop.hive.ql.plan.MergeJoinWork;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.TezWork;

/**
 * The operators of one job, joined up again across its vertices. Operators are told apart by their
 * descriptors, which vectorization keeps while it replaces the classes.
 */
public final class Graph {
    private final TezWork tez;
    private final Map<Operator<?>, BaseWork> vertices = new LinkedHashMap<>();
    private final Map<Operator<?>, BaseWork> works = new LinkedHashMap<>();

    private Graph(TezWork tez, List<BaseWork> all) {
        this.tez = tez;
        for (BaseWork vertex : all) {
            if (vertex instanceof MergeJoinWork) {
                add(vertex, ((MergeJoinWork) vertex).getMainWork());
                ((MergeJoinWork) vertex).getBaseWorkList().forEach(side -> add(vertex, side));
            } else {
                add(vertex, vertex);
            }
        }
    }

    /** The jobs of a statement, or of the one that it explains. */
    public static List<Graph> of(List<Task<?>> roots) {
        List<Task<?>> tasks = explained(roots);
        List<Graph> graphs = new ArrayList<>();
        Utilities.getTezTasks(tasks)
            .forEach(task -> graphs.add(new Graph(task.getWork(), task.getWork().getAllWork())));
        Utilities.getMRTasks(tasks).forEach(task -> {
            MapredWork job = task.getWork();
            List<BaseWork> stages = new ArrayList<>(Collections.singleton(job.getMapWork()));
            if (job.getReduceWork() != null) {
                stages.add(job.getReduceWork());
            }
            graphs.add(new Graph(null, stages));
        });
        return graphs;
    }

    /** One for each job that Hive runs if it finds the written files small. */
    public static List<ConditionalResolverMergeFilesCtx> merges(List<Task<?>> roots) {
        Set<Task<?>> seen = new HashSet<>();
        Deque<Task<?>> waiting = new ArrayDeque<>(explained(roots));
        while (!waiting.isEmpty()) {
            Task<?> task = waiting.remove();
            if (seen.add(task) && task.getDependentTasks() != null) {
                waiting.addAll(task.getDependentTasks());
            }
        }
        return seen.stream().filter(ConditionalTask.class::isInstance)
            .map(task -> ((ConditionalTask) task).getResolverCtx())
            .filter(ConditionalResolverMergeFilesCtx.class::isInstance)
            .map(ConditionalResolverMergeFilesCtx.class::cast).collect(Collectors.toList());
    }

    private static List<Task<?>> explained(List<Task<?>> roots) {
        return isExplain(roots) ? ((ExplainWork) roots.get(0).getWork()).getRootTasks() : roots;
    }

    public static boolean isExplain(List<Task<?>> roots) {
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

    /** Hive 3 loses each scan's table when it copies the branches of a union. Tasks are never sent it. */
    void restoreTables(Tables tables) throws HiveException {
        for (Operator<?> operator : operators()) {
            if (tez != null && operator.getConf() instanceof TableScanDesc
                && ((TableScanDesc) operator.getConf()).getTableMetadata() == null) {
                for (PartitionDesc read : ((MapWork) work(operator)).getAliasToPartnInfo().values()) {
                    ((TableScanDesc) operator.getConf()).setTableMetadata(tables.get(read.getTableName()));
                }
            }
        }
    }

    /** Null on MapReduce. */
    public TezWork tez() {
        return tez;
    }

    public Set<Operator<?>> operators() {
        return vertices.keySet();
    }

    public BaseWork vertex(Operator<?> operator) {
        return vertices.get(operator);
    }

    /** The vertex, or the side of it if it is a merge join. */
    public BaseWork work(Operator<?> operator) {
        return works.get(operator);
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
        return operators().stream().filter(sender -> sender.getConf() instanceof ReduceSinkDesc
            && (tez == null ? vertex instanceof ReduceWork && vertices.get(sender) != vertex
                : vertex.getName().equals(((ReduceSinkDesc) sender.getConf()).getOutputName())))
            .collect(Collectors.toList());
    }

    /** The names of the columns that the operator puts out, in order. */
    List<String> outputNames(Operator<?> operator) {
        Object desc = operator.getConf();
        if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
            return ((SelectDesc) desc).getOutputColumnNames();
        } else if (desc instanceof GroupByDesc) {
            return ((GroupByDesc) desc).getOutputColumnNames();
        } else if (desc instanceof JoinDesc) {
            return ((JoinDesc) desc).getOutputColumnNames();
        } else if (operator.getSchema() != null && parents(operator).size() != 1) {
            return operator.getSchema().getColumnNames();
        }
        List<Operator<?>> parents = parents(operator);
        return parents.isEmpty() ? Collections.emptyList() : outputNames(parents.get(0));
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
