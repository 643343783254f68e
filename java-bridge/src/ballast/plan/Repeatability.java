package ballast.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Operator;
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
 * Whether a task that is run again gives the same rows, byte for byte, in whatever order it reads.
 * Spreading needs that, since it hashes the whole row: with {@code uuid()} in the select list, a
 * row could go to a reducer that has finished, and be lost. Hashing the key alone does not.
 */
public final class Repeatability {
    private static final List<String> EXACT = Arrays.asList("count", "min", "max");
    private static final List<String> EXACT_UNLESS_FLOATING = Arrays.asList("sum", "avg", "$sum0");

    private Repeatability() {
    }

    /** Null if the rows repeat, or else why they may not. */
    public static String obstacle(Collection<Operator<?>> operators) {
        for (Operator<?> operator : operators) {
            String obstacle = obstacle(operator.getConf());
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    private static String obstacle(Object desc) {
        if (desc instanceof PTFDesc) {
            return "a window may number tied rows differently when a task is run again";
        }
        if (desc instanceof TableScanDesc && ((TableScanDesc) desc).getTableMetadata() != null
            && ((TableScanDesc) desc).getTableMetadata().isNonNative()) {
            return "a storage handler may give other rows when a task is run again";
        }
        if (desc instanceof LimitDesc) {
            return "LIMIT may keep other rows when a task is run again";
        }
        if (desc instanceof ScriptDesc || desc instanceof UDTFDesc && !((UDTFDesc) desc)
            .getGenericUDTF().getClass().getName().startsWith("org.apache.hadoop.hive.ql.udf.")) {
            return "a script or a table function may give other rows when a task is run again";
        }
        if (desc instanceof GroupByDesc) {
            for (AggregationDesc call : ((GroupByDesc) desc).getAggregators()) {
                if (!isExact(call)) {
                    return call.getGenericUDAFName() + "() depends on the order of its rows";
                }
            }
        }
        return expressions(desc).stream().allMatch(Expressions::isRepeatable) ? null
            : "a function such as rand() gives other values when a task is run again";
    }

    private static boolean isExact(AggregationDesc call) {
        String name = call.getGenericUDAFName().toLowerCase(Locale.ROOT);
        return EXACT.contains(name) || EXACT_UNLESS_FLOATING.contains(name)
            && call.getParameters().stream()
                .noneMatch(input -> input.getTypeString().matches(".*(float|double|string|char).*"));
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
            for (Map<Byte, List<ExprNodeDesc>> sides : Arrays.asList(join.getExprs(),
                join.getFilters(), join instanceof MapJoinDesc ? ((MapJoinDesc) join).getKeys() : null)) {
                if (sides != null) {
                    sides.values().forEach(side -> add(all, side));
                }
            }
        }
        return all;
    }

    private static void add(List<ExprNodeDesc> all, List<ExprNodeDesc> some) {
        if (some != null) {
            all.addAll(some);
        }
    }
}
