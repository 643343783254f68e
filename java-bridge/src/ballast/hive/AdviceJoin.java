package ballast.hive;

import ballast.plan.Graph;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.hadoop.hive.ql.exec.CommonMergeJoinOperator;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.Statistics;

/** Describes a join on Tez whose two sides are tables, behind nothing but selects and filters. */
final class AdviceJoin {
    private final Graph graph;
    private final ToIntFunction<TableScanOperator> places;
    private final ObjectNode json;
    private final ObjectNode[] sides = new ObjectNode[2];

    private AdviceJoin(Graph graph, ToIntFunction<TableScanOperator> places, ObjectNode json) {
        this.graph = graph;
        this.places = places;
        this.json = json;
    }

    /** {@code places} gives a scan's place in the request, or -1. */
    static void describe(ArrayNode joins, Graph graph, ToIntFunction<TableScanOperator> places) {
        for (Operator<?> operator : graph.operators()) {
            if (graph.tez() != null && operator.getConf() instanceof JoinDesc
                && ((JoinDesc) operator.getConf()).getConds().length == 1) {
                AdviceJoin join = new AdviceJoin(graph, places, joins.objectNode());
                if (join.read(operator, (JoinDesc) operator.getConf())) {
                    joins.add(join.json);
                }
            }
        }
    }

    private boolean read(Operator<?> join, JoinDesc desc) {
        if (join instanceof CommonMergeJoinOperator) {
            boolean inPlace = graph.work(join) instanceof MapWork;
            json.put("kind", inPlace ? "bucketed" : "shuffle");
            if (inPlace) {
                readSorted(join);
            } else {
                graph.senders(join).forEach(
                    sender -> readSender(((ReduceSinkDesc) sender.getConf()).getTag(), sender));
            }
        } else if (desc instanceof MapJoinDesc && graph.parents(join).size() == 1) {
            MapJoinDesc map = (MapJoinDesc) desc;
            int large = map.getPosBigTable();
            json.put("kind", map.isBucketMapJoin() ? "bucketed" : "broadcast");
            sides[large] = side(graph.parents(join).get(0), map.getKeys().get((byte) large));
            graph.senders(join).stream().filter(
                sender -> graph.vertex(sender).getName().equals(map.getParentToInput().get(1 - large)))
                .forEach(sender -> readSender(1 - large, sender));
        }
        if (sides[0] == null || sides[1] == null) {
            return false;
        }
        int type = desc.getConds()[0].getType();
        boolean leftSmaller = sides[0].path("bytes").asLong() < sides[1].path("bytes").asLong();
        json.put("keeps_smaller", type == JoinDesc.FULL_OUTER_JOIN
                || type != JoinDesc.INNER_JOIN && leftSmaller != (type == JoinDesc.RIGHT_OUTER_JOIN))
            .putArray("sides").add(sides[0]).add(sides[1]);
        return true;
    }

    /** Hive merges two tables in place only if their bucket columns are the join's keys. */
    private void readSorted(Operator<?> join) {
        List<TableScanOperator> scans = new ArrayList<>();
        for (Operator<?> operator : graph.operators()) {
            if (operator instanceof TableScanOperator && graph.vertex(operator) == graph.vertex(join)) {
                scans.add((TableScanOperator) operator);
            }
        }
        for (int i = 0; scans.size() == 2 && i < 2 && places.applyAsInt(scans.get(i)) >= 0; i++) {
            sides[i] = json.objectNode().put("scan", places.applyAsInt(scans.get(i)));
            scans.get(i).getConf().getTableMetadata().getBucketCols().forEach(sides[i].putArray("keys")::add);
        }
    }

    private void readSender(int tag, Operator<?> sender) {
        if ((tag == 0 || tag == 1) && graph.parents(sender).size() == 1) {
            sides[tag] = side(graph.parents(sender).get(0), ((ReduceSinkDesc) sender.getConf()).getKeyCols());
        }
    }

    /** {@code keys} are in terms of what {@code last} puts out. */
    private ObjectNode side(Operator<?> last, List<ExprNodeDesc> keys) {
        ObjectNode side = json.objectNode();
        Statistics guess = last.getStatistics();
        side.put("bytes", guess == null ? 0 : guess.getDataSize())
            .put("rows", guess == null ? 0 : guess.getNumRows());
        List<String> columns = new ArrayList<>();
        keys.forEach(key -> columns.add(columnOf(key, side)));
        Operator<?> operator = last;
        while (graph.parents(operator).size() == 1
            && (operator.getConf() instanceof SelectDesc || operator.getConf() instanceof FilterDesc)) {
            Object desc = operator.getConf();
            if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
                SelectDesc select = (SelectDesc) desc;
                columns.replaceAll(name -> !select.getOutputColumnNames().contains(name) ? ""
                    : columnOf(select.getColList().get(select.getOutputColumnNames().indexOf(name)), side));
            }
            operator = graph.parents(operator).get(0);
        }
        int place = operator instanceof TableScanOperator ? places.applyAsInt((TableScanOperator) operator)
            : -1;
        columns.forEach(side.put("scan", place).putArray("keys")::add);
        return place < 0 ? null : side;
    }

    /** The column that an expression is, perhaps cast, or "". */
    private static String columnOf(ExprNodeDesc expression, ObjectNode side) {
        if (FunctionRegistry.isOpCast(expression)) {
            side.put("cast", true);
            return columnOf(expression.getChildren().get(0), side);
        }
        return expression instanceof ExprNodeColumnDesc ? ((ExprNodeColumnDesc) expression).getColumn() : "";
    }
}
