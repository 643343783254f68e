package ballast.hive;

import ballast.plan.Expressions;
import ballast.plan.Graph;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.ExprNodeDynamicValueDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.Statistics;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFIn;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPEqual;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFOPNotNull;

/** One table that a statement reads. All of it is known to the plan: nothing is asked of anyone. */
final class AdviceScan {
    final Table table;
    final TableScanOperator operator;
    /** Whether the statement scans the table under a second alias too. */
    boolean repeated;
    /** Whether a join prunes its partitions while the job runs. */
    boolean prunedLater;
    /** Whether a fetch with no job stops at a limit. */
    boolean limited;

    private long bytes;
    private int partitions;
    private boolean direct;

    AdviceScan(TableScanOperator operator, Collection<ReadEntity> inputs) {
        this.operator = operator;
        table = operator.getConf().getTableMetadata();
        for (ReadEntity input : inputs) {
            if (input.getTable() == null || !input.getTable().getTableName().equals(table.getTableName())
                || !input.getTable().getDbName().equals(table.getDbName())) {
                continue;
            }
            if (input.getPartition() == null) {
                direct = input.isDirect();
            } else {
                partitions++;
                bytes += size(input.getPartition().getParameters());
            }
        }
        bytes = table.isPartitioned() ? bytes : size(table.getParameters());
        Statistics guess = operator.getStatistics();
        bytes = bytes > 0 || guess == null ? bytes : guess.getDataSize();
    }

    private static long size(Map<String, String> parameters) {
        return Math.max(NumberUtils.toLong(parameters.get(StatsSetupConst.TOTAL_SIZE)), 0);
    }

    static boolean isColumnar(Table table) {
        return String.valueOf(table.getSd().getInputFormat()).toLowerCase(Locale.ROOT)
            .matches(".*\\.(orc|parquet)\\..*");
    }

    long bytes() {
        return bytes;
    }

    void describe(ObjectNode json) {
        List<String> needed = operator.getConf().getNeededColumns();
        Statistics guess = operator.getStatistics();
        json.put("db", table.getDbName()).put("name", table.getTableName())
            .put("table", table.getFullyQualifiedName()).put("bytes", bytes)
            .put("rows", guess != null ? guess.getNumRows()
                : NumberUtils.toLong(table.getProperty(StatsSetupConst.ROW_COUNT)))
            .put("direct", direct && !table.isNonNative() && !table.isMaterializedView())
            .put("temporary", table.isTemporary()).put("repeated", repeated)
            .put("external", table.getTableType() == TableType.EXTERNAL_TABLE)
            .put("columnar", isColumnar(table)).put("partitions", partitions)
            .put("column_share", needed == null ? 1 : (double) needed.size() / table.getCols().size())
            .put("buckets", table.getNumBuckets()).put("bucketing_version", table.getBucketingVersion())
            .put("stops_early", limited || reachesLimit(operator));
        table.getBucketCols().forEach(json.putArray("bucket_columns")::add);
        if (table.isPartitioned()) {
            FieldSchema key = table.getPartCols().get(0);
            json.putObject("key").put("name", key.getName()).put("type", key.getType());
        }
        describeFilters(json);
    }

    /** Whether rows meet a LIMIT before anything that needs them all. */
    private static boolean reachesLimit(Operator<?> operator) {
        return operator.getConf() instanceof LimitDesc || !(operator.getConf() instanceof GroupByDesc)
            && Graph.children(operator).stream().anyMatch(AdviceScan::reachesLimit);
    }

    private void describeFilters(ObjectNode json) {
        List<ExprNodeDesc> conditions = new ArrayList<>();
        List<Operator<?>> children = Graph.children(operator);
        if (children.size() == 1 && children.get(0).getConf() instanceof FilterDesc) {
            conditions = ExprNodeDescUtils.split(((FilterDesc) children.get(0).getConf()).getPredicate());
        }
        ArrayNode equalities = json.putArray("equalities");
        boolean filtered = false;
        for (ExprNodeDesc condition : conditions) {
            describeEquality(equalities, condition);
            filtered |= !isAddedByJoin(condition);
        }
        List<ExprNodeDesc> all = new ArrayList<>(conditions);
        all.add(operator.getConf().getFilterExpr());
        json.put("filtered", filtered).put("filters_keys", prunedLater
            || !Collections.disjoint(Expressions.columns(all).keySet(), table.getPartColNames()));
    }

    private static GenericUDF functionOf(ExprNodeDesc expression) {
        return expression instanceof ExprNodeGenericFuncDesc
            ? ((ExprNodeGenericFuncDesc) expression).getGenericUDF() : null;
    }

    private static boolean isAddedByJoin(ExprNodeDesc condition) {
        return functionOf(condition) instanceof GenericUDFOPNotNull || functionOf(condition) != null
            && condition.getChildren().stream().anyMatch(ExprNodeDynamicValueDesc.class::isInstance);
    }

    /** A column = a constant, or IN a list of them. */
    private static void describeEquality(ArrayNode list, ExprNodeDesc condition) {
        GenericUDF function = functionOf(condition);
        if (!(function instanceof GenericUDFOPEqual || function instanceof GenericUDFIn)) {
            return;
        }
        List<ExprNodeDesc> others = new ArrayList<>(condition.getChildren());
        others.removeIf(ExprNodeConstantDesc.class::isInstance);
        if (others.size() == 1 && others.get(0) instanceof ExprNodeColumnDesc) {
            list.addObject().put("column", ((ExprNodeColumnDesc) others.get(0)).getColumn())
                .put("type", others.get(0).getTypeString())
                .put("values", condition.getChildren().size() - 1);
        }
    }
}
