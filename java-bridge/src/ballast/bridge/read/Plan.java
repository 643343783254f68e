package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.FetchTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.ExecDriver;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ConditionalResolverMergeFiles.ConditionalResolverMergeFilesCtx;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * A compiled statement. It writes the `plan` of a request, whose parts refer to each other by their places in
 * lists.
 */
public final class Plan {
    public final List<Task<?>> roots;
    public final List<Insert> inserts;
    public final Expressions expressions = new Expressions();
    /** These two are in the order of the request, once the plan has been described. */
    public final List<Operator<?>> operators = new ArrayList<>();
    public final List<BaseWork> workOfOperator = new ArrayList<>();

    private final List<Graph> graphs;
    private final Map<Integer, Sink> sinks = new HashMap<>();

    /** {@code fetch} may be null. It counts only for a statement that runs no job. */
    public Plan(List<Task<?>> roots, FetchTask fetch, Tables tables) throws HiveException {
        this.roots = roots;
        graphs = Graph.of(roots, fetch);
        inserts = Insert.all(graphs, tables);
    }

    private Stream<Operator<?>> all(Class<?> kind) {
        return graphs.stream().flatMap(graph -> graph.operators(kind).stream());
    }

    /** Whether it deletes or updates rows of a partitioned table. */
    public boolean changesPartitions() {
        return all(FileSinkDesc.class).map(sink -> (FileSinkDesc) sink.getConf()).anyMatch(sink ->
            Insert.changesRows(sink) && sink.getTable() != null && sink.getTable().isPartitioned());
    }

    /** The db.name of each table that it writes. */
    public Set<String> written() {
        return all(FileSinkDesc.class).map(Plan::targetOf).filter(Objects::nonNull)
            .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Null if it writes no table of the user's. A MERGE counts its matches into one of Hive's own. */
    private static String targetOf(Operator<?> operator) {
        FileSinkDesc sink = (FileSinkDesc) operator.getConf();
        String name = sink.isMaterialization() || sink.isMerge() ? null
            : sink.getTable() != null ? sink.getTable().getFullyQualifiedName()
            : sink.getTableInfo().getTableName();
        return name != null && name.contains(".") && !name.endsWith(".merge_tmp_table") ? name : null;
    }

    /** The file sink at a place among {@link #operators}. */
    public Sink sink(int place) {
        return sinks.get(place);
    }

    /** At least the bytes that it reads, by what the plan knows; -1 if it reads no table. */
    public double recordedBytes(Scans scans) {
        return all(TableScanDesc.class).filter(scan -> tableOf(scan) != null && !tableOf(scan).isDummyTable())
            .mapToDouble(scan -> scans.recordedBytes(tableOf(scan)) > 0 || scan.getStatistics() == null
                ? scans.recordedBytes(tableOf(scan)) : scan.getStatistics().getDataSize())
            .reduce(Double::sum).orElse(-1);
    }

    /** The tables that it reads or writes. */
    public List<Table> tables() {
        return Stream.concat(all(Object.class).map(Plan::tableOf), inserts.stream().map(one -> one.table))
            .filter(Objects::nonNull).collect(Collectors.toList());
    }

    public boolean writes(Table table) {
        return Stream.concat(all(FileSinkDesc.class).map(Plan::tableOf), inserts.stream()
            .map(one -> one.table))
            .anyMatch(some -> some != null && some.getFullyQualifiedName()
            .equals(table.getFullyQualifiedName()));
    }

    /** Of a scan or a file sink; or null. */
    public static Table tableOf(Operator<?> operator) {
        Object desc = operator.getConf();
        return desc instanceof TableScanDesc ? ((TableScanDesc) desc).getTableMetadata()
            : desc instanceof FileSinkDesc ? ((FileSinkDesc) desc).getTable() : null;
    }

    /** With {@code scans}, which may be null, it asks the file system for the size of what is read. */
    public void describe(ObjectNode json, Scans scans) throws IOException, SerDeException, Trouble {
        json.put("explain", Graph.isExplain(roots)).putPOJO("written", written());
        for (Graph graph : graphs) {
            Map<Object, Integer> places = new IdentityHashMap<>();
            for (Operator<?> operator : graph.operators(Object.class)) {
                places.put(operator, operators.size());
                operators.add(operator);
                workOfOperator.add(graph.work(operator));
            }
            Set<Operator<?>> feeding = graph.operators(FileSinkDesc.class).stream()
                .filter(sink -> targetOf(sink) != null).flatMap(sink -> graph.upstream(sink).stream())
                .collect(Collectors.toSet());
            for (Operator<?> operator : graph.operators(Object.class)) {
                ObjectNode entry = json.withArray("operators").addObject()
                    .put("vertex", place(json, graph, graph.vertex(operator), operator, places))
                    .put("work", place(json, graph, graph.work(operator), operator, places))
                    .put("table", tableOf(operator) == null ? null : tableOf(operator)
                    .getFullyQualifiedName());
                graph.parents(operator).stream().map(places::get).forEach(entry.putArray("parents")::add);
                Operators.describe(entry, operator, expressions, !feeding.isEmpty()
                    && !feeding.contains(operator) && StatisticsBranch.holdsSketches(graph, operator));
                if (operator.getConf() instanceof FileSinkDesc) {
                    Sink sink = new Sink(graph, operator);
                    sinks.put(places.get(operator), sink);
                    sink.describe(entry, targetOf(operator));
                }
                if (scans != null && operator instanceof TableScanOperator) {
                    scans.describe(entry, (TableScanOperator) operator, (MapWork) graph.work(operator));
                }
            }
            for (Insert insert : inserts) {
                if (insert.graph == graph) {
                    ObjectNode entry = json.withArray("inserts").addObject();
                    insert.sinks.stream().map(places::get).forEach(entry.putArray("sinks")::add);
                    insert.describe(entry.put("place", inserts.indexOf(insert)));
                }
            }
            graph.describe(json.withArray("jobs").addObject());
        }
        describeTasks(json);
    }

    /** Describes a vertex, or a side of a merge join, when the first of its operators is met. */
    private static int place(ObjectNode plan, Graph graph, BaseWork work, Operator<?> first,
                             Map<Object, Integer> places) {
        if (places.putIfAbsent(work, plan.withArray("works").size()) != null) {
            return places.get(work);
        }
        ObjectNode json = plan.withArray("works").addObject().put("name", work.getName())
            .put("job", plan.path("jobs").size()).put("llap", work.getLlapMode())
            .put("dummies", work.getDummyOps() == null ? 0 : work.getDummyOps().size());
        graph.senders(first).stream().map(places::get).forEach(json.putArray("senders")::add);
        if (work instanceof ReduceWork) {
            ReduceWork stage = (ReduceWork) work;
            json.put("kind", "reduce").put("tasks", stage.getNumReduceTasks())
                .put("most_tasks", stage.isAutoReduceParallelism() ? stage.getMaxReduceTasks() : 0)
                .put("least_tasks", stage.isAutoReduceParallelism() ? stage.getMinReduceTasks()
                    : stage.getNumReduceTasks()).putPOJO("inputs", stage.getTagToInput().values());
        } else if (work instanceof MapWork) {
            json.put("kind", "map").put("pruned_later", !((MapWork) work).getEventSourceColumnNameMap()
                .isEmpty());
            ((MapWork) work).getPathToPartitionInfo().values().stream()
                .flatMap(read -> Stream.of(read.getSerdeClassName(), read.getInputFileFormatClassName()))
                .filter(Objects::nonNull).distinct().forEach(json.putArray("readers")::add);
        }
        return places.get(work);
    }

    private void describeTasks(ObjectNode json) {
        List<Task<?>> tasks = Graph.tasks(roots);
        for (Task<?> task : tasks) {
            Object choice = task instanceof ConditionalTask ? ((ConditionalTask) task).getResolverCtx()
                : null;
            ObjectNode entry = json.withArray("tasks").addObject().put("mapreduce",
                task instanceof ExecDriver)
                .put("root", Graph.explained(roots).contains(task))
                .put("merges", !(choice instanceof ConditionalResolverMergeFilesCtx) ? null
                    : ((ConditionalResolverMergeFilesCtx) choice).getDPCtx() == null ? "static" : "dynamic");
            ArrayNode parents = entry.putArray("parents");
            if (task.getParentTasks() != null) {
                task.getParentTasks().stream().filter(tasks::contains).map(tasks::indexOf)
                    .forEach(parents::add);
            }
        }
    }
}
