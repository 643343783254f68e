package ballast.bridge.read;

import ballast.bridge.dialect.Dialect;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.parse.WindowingSpec.WindowType;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewJoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.Statistics;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;
import org.apache.hadoop.hive.ql.plan.ptf.PTFExpressionDef;
import org.apache.hadoop.hive.ql.plan.ptf.PartitionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFrameDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowFunctionDef;
import org.apache.hadoop.hive.ql.plan.ptf.WindowTableFunctionDef;

/** Copies what each kind of operator does into a request. It judges nothing. */
final class Operators {
    private final Expressions expressions;
    private final ObjectNode json;

    private Operators(Expressions expressions, ObjectNode json) {
        this.expressions = expressions;
        this.json = json;
    }

    private Operators put(String name, Object value) {
        if (value != null) {
            json.set(name, expressions.describe(value));
        }
        return this;
    }

    /**
     * Describes one operator. A branch of column statistics makes up most of a long plan, so its operators
     * are described only {@code briefly}.
     */
    static void describe(ObjectNode json, Operator<?> operator, Expressions expressions, boolean briefly) {
        Object desc = operator.getConf();
        json.put("name", operator.getName()).put("kind", operator instanceof TableScanOperator
            ? "TableScanDesc" : desc == null ? "" : desc.getClass().getSimpleName());
        if (desc instanceof GroupByDesc) {
            json.put("sketches", StatisticsBranch.sketches(operator));
        }
        Operators out = new Operators(expressions, json);
        if (briefly) {
            out.describeSketch(desc);
            return;
        }
        if (operator.getSchema() != null && !(desc instanceof SelectDesc || desc instanceof GroupByDesc)) {
            out.put("schema", operator.getSchema().getColumnNames());
        }
        out.describeEstimates(operator);
        out.describeWork(operator, desc);
    }

    private void describeSketch(Object desc) {
        if (desc instanceof GroupByDesc) {
            ((GroupByDesc) desc).getAggregators().stream()
                .filter(call -> StatisticsBranch.isSketch(call.getGenericUDAFName())).limit(1)
                .forEach(call -> addAggregate(call.getGenericUDAFName(), call.getGenericUDAFEvaluator(),
                    call.getParameters()));
        }
    }

    /** Column statistics are left out where Hive only guessed them. */
    private void describeEstimates(Operator<?> operator) {
        Statistics known = operator.getStatistics();
        if (known == null) {
            return;
        }
        json.put("guessed_rows", known.getNumRows()).put("guessed_bytes", known.getDataSize());
        if (known.getColumnStats() != null && (operator instanceof TableScanOperator
            || Graph.children(operator).stream().anyMatch(next ->
            next.getConf() instanceof ReduceSinkDesc))) {
            ObjectNode columns = json.putObject("statistics");
            known.getColumnStats().stream().filter(column -> column != null && !column.isEstimated())
                .forEach(column -> columns.putArray(column.getColumnName()).add(column.getCountDistint())
                    .add(column.getNumNulls()).add(Math.round(column.getAvgColLen())));
        }
    }

    private void describeWork(Operator<?> operator, Object desc) {
        if (desc instanceof TableScanDesc) {
            TableScanDesc scan = (TableScanDesc) desc;
            put("alias", scan.getAlias()).put("limited", scan.getRowLimit() >= 0)
                .put("metadata_only", scan.getIsMetadataOnly()).put("needed", scan.getNeededColumns())
                .put("predicate", scan.getFilterExpr())
                .put("in_view", operator instanceof TableScanOperator
                    && ((TableScanOperator) operator).isInsideView());
        } else if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
            put("outputs", ((SelectDesc) desc).getOutputColumnNames())
                .put("columns", ((SelectDesc) desc).getColList());
        } else if (desc instanceof FilterDesc) {
            put("predicate", ((FilterDesc) desc).getPredicate());
        } else if (desc instanceof LimitDesc) {
            put("limit", ((LimitDesc) desc).getLimit());
        } else if (desc instanceof ReduceSinkDesc) {
            ReduceSinkDesc sink = (ReduceSinkDesc) desc;
            put("keys", sink.getKeyCols()).put("key_names", sink.getOutputKeyColumnNames())
                .put("values", sink.getValueCols()).put("value_names", sink.getOutputValueColumnNames())
                .put("partition_by", sink.getPartitionCols()).put("bucket_by", sink.getBucketCols())
                .put("order", sink.getOrder()).put("null_order", sink.getNullOrder())
                .put("tag", sink.getTag()).put("distinct", sink.getDistinctColumnIndices());
        } else if (desc instanceof GroupByDesc) {
            describeGroup((GroupByDesc) desc);
        } else if (desc instanceof JoinDesc) {
            describeJoin((JoinDesc) desc).put("merges", operator instanceof CommonMergeJoinOperator);
        } else if (desc instanceof LateralViewJoinDesc) {
            put("joined", ((LateralViewJoinDesc) desc).getOutputInternalColNames())
                .put("kept", ((LateralViewJoinDesc) desc).getNumSelColumns())
                .put("origins", operator.getColumnExprMap());
        } else if (desc instanceof PTFDesc && ((PTFDesc) desc).forWindowing()) {
            describeWindow((WindowTableFunctionDef) ((PTFDesc) desc).getFuncDef());
        } else if (desc instanceof UDTFDesc) {
            put("function", ((UDTFDesc) desc).getGenericUDTF().getClass().getName());
        } else if (desc instanceof FileSinkDesc) {
            FileSinkDesc sink = (FileSinkDesc) desc;
            put("changes_rows", Insert.changesRows(sink))
                .put("creates", Dialect.createsTable(sink) || sink.isMaterialization());
            Formats.describeWriter(json.putObject("writer"), sink.getTableInfo());
        }
    }

    private void describeGroup(GroupByDesc group) {
        put("outputs", group.getOutputColumnNames()).put("keys", group.getKeys())
            .put("grouping_sets", group.isGroupingSetsPresent());
        json.putArray("aggregates");
        for (AggregationDesc call : group.getAggregators()) {
            addAggregate(call.getGenericUDAFName(), call.getGenericUDAFEvaluator(), call.getParameters());
        }
    }

    private Operators addAggregate(String name, Object evaluator, List<ExprNodeDesc> arguments) {
        return new Operators(expressions, json.withArray("aggregates").addObject()).put("name", name)
            .put("function", evaluator.getClass().getName()).put("arguments", arguments).put("types",
                arguments.stream().map(ExprNodeDesc::getTypeString).collect(Collectors.joining(" ")));
    }

    private static List<ExprNodeDesc> nodes(List<PTFExpressionDef> list) {
        return list == null ? Collections.emptyList()
            : list.stream().map(PTFExpressionDef::getExprNode).collect(Collectors.toList());
    }

    private void describeWindow(WindowTableFunctionDef window) {
        PartitionDef by = window.getPartition();
        put("window", true).put("partition_by", by == null ? null : nodes(by.getExpressions()));
        for (WindowFunctionDef call : window.getWindowFunctions()) {
            WindowFrameDef frame = call.getWindowFrame();
            if (call.getWFnEval() == null || frame == null) {
                json.remove("aggregates");
                return;
            }
            addAggregate(call.getName(), call.getWFnEval(), nodes(call.getArgs()))
                .put("output", call.getAlias())
                .put("counts_rows", frame.getWindowType() != WindowType.RANGE
                    && !(frame.isStartUnbounded() && frame.isEndUnbounded()));
        }
    }

    private Operators describeJoin(JoinDesc join) {
        put("outputs", join.getOutputColumnNames()).put("sides", join.getExprs())
            .put("filters", join.getFilters()).put("residual", join.getResidualFilterExprs())
            .put("outer", !join.isNoOuterJoin())
            .put("conditions", Arrays.stream(join.getConds()).mapToInt(link -> link.getType()).toArray());
        MapJoinDesc map = join instanceof MapJoinDesc ? (MapJoinDesc) join : null;
        return map == null ? this : put("side_keys", map.getKeys()).put("large_side", map.getPosBigTable())
            .put("inputs", map.getParentToInput()).put("by_buckets", map.isBucketMapJoin())
            .put("hash_table_bytes", map.getInMemoryDataSize());
    }
}
