package ballast.task.statistics;

import ballast.task.kernel.KernelOperator;
import java.util.function.LongSupplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.slf4j.LoggerFactory;

/**
 * Stands in front of the group-by that gathers an insert's column statistics. Before the first row, it
 * replaces each aggregate that the kernel can work out. The group-by still finds each row's partition, runs
 * the other aggregates, and sends the results to Hive's own reducers.
 */
public abstract class Gatherer extends KernelOperator {
    private static final long serialVersionUID = 1L;

    private transient boolean begun;
    private transient LongSupplier gathered;

    /** For Kryo. */
    Gatherer() {
    }

    Gatherer(Operator<?> groupBy, Path faults) {
        super(groupBy, faults);
    }

    /** Replaces the aggregates. Returns a supplier of how many rows the new ones have been given. */
    abstract LongSupplier takeOver(Operator<?> groupBy) throws ReflectiveOperationException;

    @Override
    protected final void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        begun = false; // a reused container runs the same operator objects again
        gathered = null;
    }

    @Override
    public final void process(Object rows, int tag) throws HiveException {
        Operator<?> groupBy = getChildOperators().get(0);
        if (!begun && hasKernel()) {
            try {
                gathered = takeOver(groupBy);
            } catch (ReflectiveOperationException e) {
                throw new HiveException(e);
            }
        }
        begun = true;
        groupBy.process(rows, 0);
    }

    @Override
    protected final void closeOp(boolean abort) {
        if (gathered != null && !abort) {
            LoggerFactory.getLogger(Gatherer.class).info("Ballast gathered the statistics of {} rows",
                gathered.getAsLong());
        }
        gathered = null;
    }
}
