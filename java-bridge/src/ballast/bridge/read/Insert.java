package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.ColumnInfo;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.vector.VectorizationOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.serde.serdeConstants;
import org.apache.hadoop.hive.serde2.SerDeException;

/** One branch of a statement that writes dynamic partitions. */
public final class Insert {
    public final Graph graph;
    /** A union that is not shuffled has a copy of the file sink in each of its vertices. */
    public final List<Operator<?>> sinks = new ArrayList<>();
    public final Table table;
    public final WritePath path = new WritePath(this);

    private Insert(Graph graph, Table table) {
        this.graph = graph;
        this.table = table;
    }

    static boolean changesRows(FileSinkDesc sink) {
        return sink.getWriteType() == AcidUtils.Operation.UPDATE
            || sink.getWriteType() == AcidUtils.Operation.DELETE;
    }

    /** In the order of the statement's branches. None for deletes or for the merging of files. */
    static List<Insert> all(List<Graph> graphs, Tables tables) throws HiveException {
        Map<Integer, Insert> inserts = new TreeMap<>();
        for (Graph graph : graphs) {
            for (Operator<?> operator : graph.operators(FileSinkDesc.class)) {
                FileSinkDesc sink = (FileSinkDesc) operator.getConf();
                boolean dynamic = sink.getDynPartCtx() != null && sink.getDynPartCtx().getNumDPCols() > 0;
                // The copies of a file sink have lost their table.
                Table table = !dynamic || sink.isMerge() || changesRows(sink) ? null
                    : sink.getTable() != null ? sink.getTable() : tables.get(sink.getTableInfo()
                    .getTableName());
                if (table != null) {
                    graph.restoreTables(tables);
                    inserts.computeIfAbsent(sink.getDestTableId(), id -> new Insert(graph, table)).sinks
                        .add(operator);
                }
            }
        }
        return new ArrayList<>(inserts.values());
    }

    public FileSinkDesc desc() {
        return (FileSinkDesc) sinks.get(0).getConf();
    }

    int dynamicKeys() {
        return desc().getDynPartCtx().getNumDPCols();
    }

    int buckets() {
        return table.getBucketCols().isEmpty() ? 0 : Math.max(table.getNumBuckets(), 0);
    }

    BaseWork writer() {
        return graph.work(sinks.get(0));
    }

    /** The count of reducers that Hive planned; 0 when mappers write. */
    public int reducers() {
        return writer() instanceof ReduceWork ? Math.max(((ReduceWork) writer()).getNumReduceTasks(), 0) : 0;
    }

    /** Every operator whose rows may reach the table. */
    public Set<Operator<?>> upstream() {
        return sinks.stream().flatMap(sink -> graph.upstream(sink).stream()).collect(Collectors.toSet());
    }

    void describe(ObjectNode json) throws Trouble, SerDeException {
        FileSinkDesc sink = desc();
        Properties options = sink.getTableInfo().getProperties();
        json.put("table", table.getFullyQualifiedName()).put("id", sink.getDestTableId())
            .put("vectorized", sinks.stream().allMatch(VectorizationOperator.class::isInstance))
            .put("creates", Dialect.createsTable(sink))
            .put("acid", sink.getWriteType() == AcidUtils.Operation.INSERT && !sink.isMmTable())
            .put("first_key", Utilities.getDPColOffset(sink)).put("dynamic_keys", dynamicKeys())
            .put("header_lines", options.getProperty(serdeConstants.HEADER_COUNT, "0").trim())
            .put("footer_lines", options.getProperty(serdeConstants.FOOTER_COUNT, "0").trim())
            .putPOJO("spec", sink.getDynPartCtx().getPartSpec()).putPOJO("types", writtenTypes());
        path.describe(json);
    }

    /**
     * The types of the columns that reach the file sink. A vectorized operator has no schema, so this looks
     * upstream.
     */
    private List<String> writtenTypes() {
        Operator<?> above = sinks.get(0);
        while (above.getSchema() == null && !(above.getConf() instanceof SelectDesc)
            && !graph.parents(above).isEmpty()) {
            above = graph.parents(above).get(0);
        }
        List<ExprNodeDesc> selected = above.getConf() instanceof SelectDesc
            ? ((SelectDesc) above.getConf()).getColList() : null;
        return (above.getSchema() != null ? above.getSchema().getSignature().stream()
            .map(ColumnInfo::getTypeName)
            : selected != null ? selected.stream().map(ExprNodeDesc::getTypeString) : Stream.<String>empty())
            .collect(Collectors.toList());
    }
}
