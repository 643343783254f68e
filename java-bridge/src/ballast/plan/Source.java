package ballast.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDescUtils;
import org.apache.hadoop.hive.ql.plan.MapWork;

/**
 * An insert's dynamic keys and filters, in terms of the columns of an operator upstream: in the
 * end, of a table scan.
 */
public final class Source {
    /** How the scan's rows relate to those that are written. The library has the same words. */
    public enum Relation { SAME, JOINED, EXPLODED, GROUPED, LOOKUP }

    /**
     * With null for a key that cannot be computed from these columns, or only by a function that is
     * not {@linkplain Functions listed}. So no user's function is ever run for an estimate.
     */
    public final List<ExprNodeDesc> keys;
    /** Conditions that a row must meet. */
    public final List<ExprNodeDesc> filters;
    public final Relation relation;
    /** Whether there are filters besides, which cannot be computed from these columns. */
    public final boolean hasOtherFilters;
    /** These two are null until the scan is reached. */
    public final TableScanOperator scan;
    public final MapWork work;

    Source(List<ExprNodeDesc> keys) {
        this(keys, new ArrayList<>(), Relation.SAME, false, null, null);
    }

    private Source(List<ExprNodeDesc> keys, List<ExprNodeDesc> filters, Relation relation,
                   boolean hasOtherFilters, TableScanOperator scan, MapWork work) {
        this.keys = new ArrayList<>(keys);
        this.keys.replaceAll(key -> Functions.unlisted(key) == null ? key : null);
        this.filters = new ArrayList<>(filters);
        this.hasOtherFilters = this.filters.removeIf(
            filter -> filter == null || Functions.unlisted(filter) != null) || hasOtherFilters;
        this.relation = relation;
        this.scan = scan;
        this.work = work;
    }

    Source through(Function<String, ExprNodeDesc> columns) {
        return new Source(Expressions.substitute(keys, columns),
            Expressions.substitute(filters, columns), relation, hasOtherFilters, null, null);
    }

    Source filtered(ExprNodeDesc predicate) {
        List<ExprNodeDesc> more = new ArrayList<>(filters);
        more.addAll(ExprNodeDescUtils.split(predicate));
        return new Source(keys, more, relation, hasOtherFilters, null, null);
    }

    Source related(Relation other) {
        return new Source(keys, filters, other.compareTo(relation) > 0 ? other : relation,
            hasOtherFilters, null, null);
    }

    Source at(TableScanOperator operator, MapWork vertex) {
        return new Source(keys, filters, relation, hasOtherFilters, operator, vertex);
    }

    boolean hasAllKeys() {
        return keys.stream().allMatch(Objects::nonNull);
    }
}
