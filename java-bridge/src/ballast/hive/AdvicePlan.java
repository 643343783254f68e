package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Reading;
import ballast.version.Version;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.FetchTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.mr.ExecDriver;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExplainWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UnionDesc;

/** What advice reads in a compiled plan. It calls neither the metastore nor a file system. */
final class AdvicePlan {
    /** One for each table. */
    final List<AdviceScan> scans = new ArrayList<>();
    /** For each table that is inserted into, by its name: its sink, and all that feeds it. */
    final Map<String, Set<Operator<?>>> targets = new LinkedHashMap<>();
    /** Whether it is an UPDATE, a DELETE or a MERGE. */
    boolean changesRows;

    private final Collection<ReadEntity> inputs;
    private final List<Task<?>> roots;
    private final List<Graph> graphs;

    AdvicePlan(HookContext context) {
        inputs = context.getInputs();
        List<Task<?>> tasks = context.getQueryPlan().getRootTasks();
        ExplainWork explain = Graph.isExplain(tasks) ? (ExplainWork) tasks.get(0).getWork() : null;
        roots = explain == null ? tasks : explain.getRootTasks();
        graphs = Graph.of(tasks);
        graphs.forEach(graph -> graph.operators().forEach(operator -> read(graph, operator)));
        FetchTask fetch = explain == null ? context.getQueryPlan().getFetchTask()
            : (FetchTask) explain.getFetchTask();
        if (graphs.isEmpty() && fetch != null && fetch.getWork().getSource() instanceof TableScanOperator) {
            addScan((TableScanOperator) fetch.getWork().getSource(), null);
            scans.forEach(scan -> scan.limited = fetch.getWork().getLimit() >= 0);
        }
    }

    private void read(Graph graph, Operator<?> operator) {
        if (operator instanceof TableScanOperator) {
            addScan((TableScanOperator) operator, graph.work(operator));
        } else if (operator.getConf() instanceof FileSinkDesc) {
            FileSinkDesc sink = (FileSinkDesc) operator.getConf();
            changesRows |= sink.getWriteType() == AcidUtils.Operation.UPDATE
                || sink.getWriteType() == AcidUtils.Operation.DELETE;
            if (sink.getTable() != null && !Version.DIALECT.createsTable(sink) && !sink.isMaterialization()) {
                String name = sink.getTable().getFullyQualifiedName();
                targets.computeIfAbsent(name, key -> new LinkedHashSet<>()).addAll(graph.upstream(operator));
            }
        }
    }

    private void addScan(TableScanOperator operator, BaseWork work) {
        TableScanDesc desc = operator.getConf();
        if (desc == null || desc.getTableMetadata() == null || desc.getTableMetadata().isDummyTable()
            || desc.getIsMetadataOnly()) {
            return;
        }
        int place = placeOf(operator);
        AdviceScan scan = place < 0 ? new AdviceScan(operator, inputs) : scans.get(place);
        if (place < 0) {
            scans.add(scan);
        }
        // MapReduce repeats a scan, under one alias, in the alternatives of a join.
        scan.repeated |= !Objects.equals(scan.operator.getConf().getAlias(), desc.getAlias())
            || place >= 0 && graphs.get(0).tez() != null;
        scan.prunedLater |= work instanceof MapWork
            && !((MapWork) work).getEventSourceColumnNameMap().isEmpty();
    }

    private int placeOf(TableScanOperator operator) {
        Table table = operator.getConf() == null ? null : operator.getConf().getTableMetadata();
        for (int i = 0; table != null && i < scans.size(); i++) {
            if (scans.get(i).table.getFullyQualifiedName().equals(table.getFullyQualifiedName())) {
                return i;
            }
        }
        return -1;
    }

    long bytes() {
        return scans.stream().mapToLong(AdviceScan::bytes).reduce(0, (a, b) -> Math.max(a + b, a));
    }

    List<Table> tables() {
        return scans.stream().map(scan -> scan.table).collect(Collectors.toList());
    }

    /** The table that the statement inserts into, if there is just one; or null. */
    Table target() {
        return targets.size() != 1 ? null
            : ((FileSinkDesc) targets.values().iterator().next().iterator().next().getConf()).getTable();
    }

    /** Whether every row that is read is written. */
    boolean copiesInto(Table table) {
        Set<Operator<?>> operators = targets.get(table.getFullyQualifiedName());
        return operators != null && operators.stream().map(Operator::getConf)
            .allMatch(desc -> desc instanceof TableScanDesc && ((TableScanDesc) desc).getRowLimit() < 0
                || desc instanceof SelectDesc || desc instanceof ReduceSinkDesc
                || desc instanceof UnionDesc || desc instanceof FileSinkDesc);
    }

    void describeJoins(ArrayNode joins) {
        graphs.forEach(graph -> AdviceJoin.describe(joins, graph, this::placeOf));
    }

    /** The most MapReduce jobs that become ready at the same moment. */
    long independentStages() {
        List<Task<?>> tasks = new ArrayList<>(roots);
        Set<Task<?>> seen = new HashSet<>(roots);
        long most = roots.stream().filter(ExecDriver.class::isInstance).count();
        for (int i = 0; i < tasks.size(); i++) {
            List<Task<?>> children = tasks.get(i).getChildTasks() == null ? Collections.emptyList()
                : tasks.get(i).getChildTasks();
            most = Math.max(most, children.stream()
                .filter(child -> child instanceof ExecDriver && child.getParentTasks().size() == 1).count());
            children.stream().filter(seen::add).forEach(tasks::add);
        }
        return most;
    }

    /** The values of the leading dynamic keys that the compiler has folded to constants. */
    static List<String> constantKeys(Reading reading, String defaultPartition) {
        List<String> values = new ArrayList<>();
        // An outer join turns a constant into NULL, and a trace does not show that.
        if (reading.sources.isEmpty() || reading.insert.upstream().stream().map(Operator::getConf)
            .anyMatch(desc -> desc instanceof JoinDesc && !((JoinDesc) desc).isNoOuterJoin())) {
            return values;
        }
        List<FieldSchema> keys = reading.insert.table().getPartCols();
        for (FieldSchema key : keys.subList(keys.size() - reading.insert.dynamicKeys(), keys.size())) {
            Set<String> seen = reading.sources.stream()
                .map(source -> constant(source.keys.get(values.size()), key.getType()))
                .collect(Collectors.toSet());
            if (seen.size() != 1 || seen.contains("") || seen.contains(defaultPartition)) {
                break;
            }
            values.addAll(seen);
        }
        return values;
    }

    /** "" unless the value surely names the same folder when it is static. */
    private static String constant(ExprNodeDesc key, String type) {
        Object value = key instanceof ExprNodeConstantDesc ? ((ExprNodeConstantDesc) key).getValue() : null;
        if (value == null || !key.getTypeString().matches("string|date|\\w*int")) {
            return "";
        }
        String form = "string".equals(type) ? "(?s).*" : "date".equals(type) ? "\\d{4}-\\d\\d-\\d\\d"
            : type.endsWith("int") ? "0|-?[1-9]\\d*" : "";
        return value.toString().matches(form) ? value.toString() : "";
    }
}
