package ballast.task.statistics;

import ballast.task.kernel.Kind;
import java.lang.reflect.Field;
import java.util.function.LongSupplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.GroupByOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;

/** The gatherer for Hive 3, which works row by row. It replaces compute_stats() with a {@link RowAnswer}. */
public final class RowGatherer extends Gatherer {
    /** How the names of the classes behind compute_stats() begin. */
    public static final String FUNCTION =
        "org.apache.hadoop.hive.ql.udf.generic.GenericUDAFComputeStats$GenericUDAF";

    private static final long serialVersionUID = 1L;
    private static final Field AGGREGATES =
        FieldUtils.getField(GroupByOperator.class, "aggregationEvaluators", true);
    private static final Field INSPECTORS =
        FieldUtils.getField(GroupByOperator.class, "aggregationParameterObjectInspectors", true);

    /** The kind of each aggregate's column, or null for an aggregate that is left to Hive. */
    private Kind[] kinds;

    /** For Kryo. */
    RowGatherer() {
    }

    public RowGatherer(Operator<?> groupBy, Kind[] kinds, Path faults) {
        super(groupBy, faults);
        this.kinds = kinds;
    }

    public static boolean fitsHive() {
        return AGGREGATES != null && INSPECTORS != null && Totals.fitsHive();
    }

    @Override
    LongSupplier takeOver(Operator<?> groupBy) throws ReflectiveOperationException {
        GenericUDAFEvaluator[] aggregates = (GenericUDAFEvaluator[]) AGGREGATES.get(groupBy);
        ObjectInspector[][] inspectors = (ObjectInspector[][]) INSPECTORS.get(groupBy);
        LongSupplier rows = null;
        for (int i = 0; i < aggregates.length; i++) {
            // Check the inspector too: a value is not always of the type in the plan, and Hive would convert
            // it.
            if (kinds[i] != null
                && (kinds[i] != Kind.TEXT || inspectors[i][0] instanceof StringObjectInspector)) {
                RowAnswer answer =
                    new RowAnswer(aggregates[i], (PrimitiveObjectInspector) inspectors[i][0], kinds[i]);
                aggregates[i] = answer;
                rows = answer::rows;
            }
        }
        return rows;
    }
}
