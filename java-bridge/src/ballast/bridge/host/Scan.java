package ballast.bridge.host;

import ballast.bridge.read.Plan;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;

/** A table scan of the plan, with the keys and filters that the library has traced up to it. */
final class Scan {
    final TableScanOperator operator;
    final MapWork work;
    final List<ExprNodeDesc> keys = new ArrayList<>();
    final List<ExprNodeDesc> filters = new ArrayList<>();
    /** The keys of a GROUP BY whose groups are the rows that are written. */
    final List<ExprNodeDesc> groups = new ArrayList<>();

    Scan(Plan plan, JsonNode question) {
        operator = (TableScanOperator) plan.operators.get(question.path("scan").asInt());
        work = (MapWork) plan.workOfOperator.get(question.path("scan").asInt());
        Table table = Plan.tableOf(operator);
        question.path("keys").forEach(key -> keys.add(plan.expressions.build(key, table)));
        question.path("filters").forEach(one -> filters.add(plan.expressions.build(one, table)));
        question.path("groups").forEach(one -> groups.add(plan.expressions.build(one, table)));
    }
}
