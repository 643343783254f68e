package ballast.hive;

import ballast.plan.Expressions;
import ballast.plan.Insert;
import ballast.plan.Reading;
import ballast.plan.Scans;
import ballast.plan.Source;
import ballast.version.Vars;
import ballast.version.Version;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ColStatistics;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFFloorCeilBase;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPDivide;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Writes what was read of a plan into a request. The library's request.h explains each field. */
final class Describer {
    private Describer() {
    }

    static void hive(ObjectNode hive, HiveConf conf) {
        hive.put("version", Version.NAME)
            .put("engine", conf.getVar(ConfVars.HIVE_EXECUTION_ENGINE))
            .put("slots", Slots.count(conf))
            .put("max_reducers", conf.getIntVar(Vars.MAX_REDUCERS))
            .put("user_reducers", conf.getIntVar(Vars.REDUCERS))
            .put("bytes_per_reducer", conf.getLongVar(Vars.BYTES_PER_REDUCER))
            .put("split_bytes", conf.getLong("tez.grouping.min-size", 50L << 20))
            .put("task_memory", Heap.bytes(conf))
            .put("load_threads", conf.getIntVar(ConfVars.HIVE_LOAD_DYNAMIC_PARTITIONS_THREAD_COUNT))
            .put("default_partition", conf.getVar(Vars.DEFAULT_PARTITION));
        ObjectNode limits = hive.putObject("limits");
        for (ConfVars limit : Arrays.asList(Vars.MAX_PARTITIONS,
            Vars.MAX_PARTITIONS_PER_NODE, Vars.MAX_CREATED_FILES)) {
            limits.putObject(limit.varname).put("value", Settings.number(conf, limit))
                .put("set_by_session", Settings.isUsersLimit(conf, limit));
        }
    }

    static void insert(ObjectNode json, Reading reading, Scans scans, HiveConf conf)
        throws IOException {
        Insert insert = reading.insert;
        Table table = insert.table();
        json.put("db", table.getDbName()).put("table", table.getTableName())
            .put("temporary", table.isTemporary() || Version.DIALECT.createsTable(insert.desc()))
            .put("buckets", insert.buckets()).put("no_route", reading.noRoute)
            .put("no_spread", reading.noSpread).put("no_cut", reading.noCut)
            .put("feeders", insert.feeders()).put("no_change", whyOnlyAdvise(insert));
        Layout.describe(json, reading, conf);
        json.putObject("plan").put("shape", reading.shape.word).put("reducers", insert.reducers());
        Map<String, String> spec = insert.desc().getDynPartCtx().getPartSpec();
        ArrayNode keys = json.putArray("keys");
        for (FieldSchema key : table.getPartCols()) {
            keys.addObject().put("name", key.getName()).put("type", key.getType())
                .put("value", spec.get(key.getName()));
        }

        long bytes = 0;
        for (Operator<?> operator : insert.upstream()) {
            if (operator instanceof TableScanOperator) {
                bytes += scans.bytes((TableScanOperator) operator, (MapWork) insert.graph.work(operator));
            }
        }
        json.put("input_bytes", bytes)
            .put("rows", insert.sinks.stream().mapToLong(Describer::guessRows).sum());
        ArrayNode sources = json.putArray("sources");
        for (Source source : reading.sources) {
            source(sources.addObject().put("bytes", scans.bytes(source.scan, source.work)), source);
        }
    }

    private static String whyOnlyAdvise(Insert insert) {
        if (!Version.TESTED) {
            return "Ballast has not been tested on Hive " + Version.NAME;
        }
        if (insert.upstream().stream().anyMatch(op -> insert.graph.vertex(op).getLlapMode())) {
            return "LLAP's daemons may not have Ballast's jar";
        }
        return insert.table().isNonNative() ? "a storage handler lays out the table" : TaskJar.obstacle();
    }

    private static long guessRows(Operator<?> operator) {
        return operator.getStatistics() == null ? 0 : operator.getStatistics().getNumRows();
    }

    static void source(ObjectNode json, Source source) {
        Table table = source.scan.getConf().getTableMetadata();
        json.put("db", table.getDbName()).put("table", table.getTableName())
            .put("temporary", table.isTemporary() || table.isDummyTable())
            .put("rows", guessRows(source.scan))
            .put("relation", source.relation.name().toLowerCase(Locale.ROOT))
            .put("filtered", source.hasOtherFilters
                || source.filters.stream().anyMatch(filter -> selects(filter, source, table)));
        json.put("analyzed_bytes", NumberUtils.toLong(table.getProperty(StatsSetupConst.TOTAL_SIZE)));
        if (table.isPartitioned()) {
            ArrayNode names = json.putArray("partitions");
            Scans.folders(source.scan, source.work).keySet().stream().filter(name -> !name.isEmpty())
                .forEach(names::add);
        }
        Map<String, TypeInfo> types = Expressions.columns(source.keys);
        ArrayNode columns = json.putArray("columns");
        types.forEach((name, type) -> columns.addObject().put("name", name)
            .put("type", type.getTypeName()).put("partition", table.getPartColNames().indexOf(name))
            .put("values", values(source.scan, name)));
        List<String> order = new ArrayList<>(types.keySet());
        ArrayNode keys = json.putArray("keys");
        for (ExprNodeDesc key : source.keys) {
            ObjectNode trace = keys.addObject();
            if (key != null) {
                ArrayNode used = trace.put("text", key.getExprString()).put("plain", isPlain(key))
                    .put("step", step(key)).putArray("columns");
                columnsOf(key).forEach(name -> used.add(order.indexOf(name)));
            }
        }
    }

    /** Distinct ones, with NULL. 0 unless the plan has the current statistics of a whole table. */
    private static long values(TableScanOperator scan, String column) {
        ColStatistics known = Layout.statistics(scan, column);
        Table table = scan.getConf().getTableMetadata();
        return known == null || table.isPartitioned()
            || !StatsSetupConst.areColumnStatsUptoDate(table.getParameters(), column)
            ? 0 : known.getCountDistint() + Long.signum(known.getNumNulls());
    }

    private static List<String> columnsOf(ExprNodeDesc expression) {
        return new ArrayList<>(Expressions.columns(Collections.singleton(expression)).keySet());
    }

    /** Pruning has applied a filter on partition columns, and a join adds IS NOT NULL by itself. */
    private static boolean selects(ExprNodeDesc filter, Source source, Table table) {
        boolean ofJoin = source.relation != Source.Relation.SAME
            && calls(filter, GenericUDFOPNotNull.class);
        return !ofJoin && !table.getPartColNames().containsAll(columnsOf(filter));
    }

    /** The constant in floor(column / constant) or ceil(column / constant), or else 0. */
    private static double step(ExprNodeDesc key) {
        if (key instanceof ExprNodeGenericFuncDesc && FunctionRegistry.isOpCast(key)) {
            return step(key.getChildren().get(0));
        }
        if (!calls(key, GenericUDFFloorCeilBase.class)
            || !calls(key.getChildren().get(0), GenericUDFOPDivide.class)) {
            return 0;
        }
        ExprNodeDesc column = key.getChildren().get(0).getChildren().get(0);
        ExprNodeDesc constant = key.getChildren().get(0).getChildren().get(1);
        if (column instanceof ExprNodeGenericFuncDesc && FunctionRegistry.isOpCast(column)
            && column.getTypeString().equals("double")) {
            column = column.getChildren().get(0);
        }
        return column instanceof ExprNodeColumnDesc && constant instanceof ExprNodeConstantDesc
            ? NumberUtils.toDouble(String.valueOf(((ExprNodeConstantDesc) constant).getValue())) : 0;
    }

    private static boolean calls(ExprNodeDesc expression, Class<?> function) {
        return expression instanceof ExprNodeGenericFuncDesc
            && function.isInstance(((ExprNodeGenericFuncDesc) expression).getGenericUDF());
    }

    /** Hive casts a key to its partition column's type. */
    private static boolean isPlain(ExprNodeDesc key) {
        if (key instanceof ExprNodeGenericFuncDesc && FunctionRegistry.isOpCast(key)) {
            ExprNodeDesc inner = key.getChildren().get(0);
            return isPlain(inner)
                && (key.getTypeString().equals("string") || inner.getTypeString().endsWith("int"));
        }
        return key instanceof ExprNodeColumnDesc;
    }
}
