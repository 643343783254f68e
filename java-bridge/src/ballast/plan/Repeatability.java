package ballast.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.AggregationDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.GroupByDesc;
import org.apache.hadoop.hive.ql.plan.JoinDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.PTFDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ScriptDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableScanDesc;
import org.apache.hadoop.hive.ql.plan.UDTFDesc;

/**
 * Why one operator may put out other rows for the same input when its task is run again. Each method
 * returns that reason, or null if it surely does not. {@link Variation} follows it through a plan.
 */
public final class Repeatability {
    static final String WINDOW = "a window may number tied rows differently when a task is run again";
    static final String LIMIT = "LIMIT may keep other rows when a task is run again";
    private static final String AGAIN = " when a task is run again";

    private Repeatability() {
    }

    static String first(Stream<String> reasons) {
        return reasons.filter(Objects::nonNull).findFirst().orElse(null);
    }

    public static String obstacle(Collection<Operator<?>> operators) {
        return first(operators.stream().map(Operator::getConf).map(Repeatability::obstacle));
    }

    static String obstacle(Object desc) {
        if (desc instanceof PTFDesc) {
            return WINDOW;
        }
        if (desc instanceof TableScanDesc && ((TableScanDesc) desc).getTableMetadata() != null) {
            Table table = ((TableScanDesc) desc).getTableMetadata();
            return table.isNonNative() ? "a storage handler may give other rows" + AGAIN
                : ofReader(table.getSerializationLib(), table.getSd().getInputFormat());
        }
        if (desc instanceof LimitDesc) {
            return LIMIT;
        }
        if (desc instanceof ScriptDesc
            || desc instanceof UDTFDesc && !Functions.isListed(((UDTFDesc) desc).getGenericUDTF())) {
            return "a script, or a table function that is not Hive's own, may give other rows" + AGAIN;
        }
        Stream<String> aggregates = desc instanceof GroupByDesc
            ? ((GroupByDesc) desc).getAggregators().stream().map(Repeatability::ofAggregate) : Stream.empty();
        return first(Stream.concat(aggregates, expressions(desc).stream().map(Repeatability::ofExpression)));
    }

    static String ofReader(String... classNames) {
        return first(Arrays.stream(classNames).filter(name -> name != null && !Functions.isOwnReader(name))
            .map(name -> name + " is not Hive's own, and may give other rows" + AGAIN));
    }

    static String ofAggregate(AggregationDesc call) {
        return Functions.isListed(call) ? null
            : call.getGenericUDAFName() + "() may depend on the order of its rows";
    }

    static String ofExpression(ExprNodeDesc expression) {
        String function = Functions.unlisted(expression);
        return function == null ? null : function + "() may give other values" + AGAIN;
    }

    private static List<ExprNodeDesc> expressions(Object desc) {
        List<ExprNodeDesc> all = new ArrayList<>();
        if (desc instanceof SelectDesc) {
            add(all, ((SelectDesc) desc).getColList());
        } else if (desc instanceof FilterDesc) {
            all.add(((FilterDesc) desc).getPredicate());
        } else if (desc instanceof GroupByDesc) {
            add(all, ((GroupByDesc) desc).getKeys());
            ((GroupByDesc) desc).getAggregators().forEach(call -> add(all, call.getParameters()));
        } else if (desc instanceof ReduceSinkDesc) {
            add(all, ((ReduceSinkDesc) desc).getKeyCols());
            add(all, ((ReduceSinkDesc) desc).getValueCols());
            add(all, ((ReduceSinkDesc) desc).getPartitionCols());
        } else if (desc instanceof JoinDesc) {
            JoinDesc join = (JoinDesc) desc;
            add(all, join.getResidualFilterExprs());
            add(all, conditions(join, false));
            join.getExprs().values().forEach(side -> add(all, side));
        }
        return all;
    }

    /** Those on the join's inputs. A shuffled join's keys are in its reduce sinks. */
    static List<ExprNodeDesc> conditions(JoinDesc join, boolean shuffled) {
        List<ExprNodeDesc> all = new ArrayList<>();
        Stream.of(join.getFilters(),
            join instanceof MapJoinDesc && !shuffled ? ((MapJoinDesc) join).getKeys() : null)
            .filter(Objects::nonNull).forEach(sides -> sides.values().forEach(side -> add(all, side)));
        return all;
    }

    private static void add(List<ExprNodeDesc> all, List<ExprNodeDesc> some) {
        if (some != null) {
            all.addAll(some);
        }
    }
}
