package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Scans;
import ballast.version.Tokens;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;

/** Suggests batches for a large DELETE or UPDATE of a partitioned table. */
final class SplitChange {
    private final HookContext context;
    private final HiveConf conf;
    private final List<Graph> graphs;
    private final Table table;

    private SplitChange(HookContext context, List<Graph> graphs, Table table) {
        this.context = context;
        this.graphs = graphs;
        this.table = table;
        conf = context.getConf();
    }

    static void suggest(HookContext context) throws Exception {
        List<Graph> graphs = Graph.of(context.getQueryPlan().getRootTasks());
        Table table = graphs.stream().flatMap(graph -> graph.operators().stream()).map(Operator::getConf)
            .filter(FileSinkDesc.class::isInstance).map(FileSinkDesc.class::cast)
            .filter(sink -> sink.getWriteType() == AcidUtils.Operation.DELETE
                || sink.getWriteType() == AcidUtils.Operation.UPDATE)
            .findFirst().map(FileSinkDesc::getTable).orElse(null);
        if (table != null && table.isPartitioned()) {
            new SplitChange(context, graphs, table).suggest();
        }
    }

    private void suggest() throws Exception {
        Consultation consultation = new Consultation(conf, new Settings(conf), context.getInputs());
        Log.reply(consultation.ask(table, Collections.emptyList(), (request, insert) -> {
            ObjectNode json = request.putObject("split").put("prunes", true);
            long bytes = 0;
            Set<String> partitions = new TreeSet<>();
            for (Graph graph : graphs) {
                for (Operator<?> operator : graph.operators()) {
                    if (readsTable(operator)) {
                        MapWork work = (MapWork) graph.work(operator);
                        bytes = Math.max(bytes, consultation.scans.bytes((TableScanOperator) operator, work));
                        partitions.addAll(Scans.folders((TableScanOperator) operator, work).keySet());
                    }
                }
            }
            insert.put("input_bytes", bytes);
            partitions.forEach(json.putArray("partitions")::add);
            ArrayNode keys = json.putArray("keys");
            for (FieldSchema key : table.getPartCols()) {
                keys.addObject().put("name", key.getName()).put("type", key.getType()).putArray("types");
            }
            Splitter.attempt(json, () -> describe(json));
        }));
    }

    private boolean readsTable(Operator<?> operator) {
        Table read = operator instanceof TableScanOperator && operator.getConf() != null
            ? ((TableScanOperator) operator).getConf().getTableMetadata() : null;
        return read != null && read.getFullyQualifiedName().equals(table.getFullyQualifiedName());
    }

    private void describe(ObjectNode json) throws Exception {
        SplitText text = Splitter.read(context);
        int kind = text.root.getType();
        SplitRefusal.unless(kind == Tokens.TOK_DELETE_FROM || kind == Tokens.TOK_UPDATE_TABLE,
            "it is not a plain DELETE or UPDATE");
        SplitSafety.check(text, table, Splitter.tables(context.getInputs()), graphs, conf);
        Splitter.describeCounters(json, graphs, conf);
        int where = text.find(text.start, type -> type == Tokens.KW_WHERE);
        json.put("change", text.between(text.start, where)).put("where", text.between(where + 1, text.end));
    }
}
