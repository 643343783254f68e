package ballast.task.routing;

import ballast.task.AddedOperator;
import ballast.task.Outlet;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Installs a {@link Partitioner} on one reduce sink, as its later sibling. Hive hands the shuffle's
 * collector to each child that names the edge, in order, so this one can wrap what the sink got.
 *
 * <p>{@code hive.mapred.partitioner} would not do: it serves every shuffle of the query, is told no
 * edge, and cannot fold a key before the sort.
 */
public final class RouteOperator extends AddedOperator {
    private static final long serialVersionUID = 1L;

    private Operator<?> sink;
    private Routing routing;
    private boolean mapReduce;
    private double phase;
    private Cutting cutting;
    private transient Feeder feeder;
    private transient Partitioner partitioner;

    /** For Kryo. */
    RouteOperator() {
    }

    /** {@link Feeder} explains {@code phase}. {@code cutting} is null where rows may not be cut. */
    public RouteOperator(Operator<?> sink, Routing routing, boolean mapReduce, double phase,
                         Cutting cutting) {
        super(sink);
        this.sink = sink;
        this.routing = routing;
        this.mapReduce = mapReduce;
        this.phase = phase;
        this.cutting = cutting;
    }

    public Operator<?> sink() {
        return sink;
    }

    /** MapReduce gives its collector only to children with a reduce sink's name, so this takes that name. */
    @Override
    public String getName() {
        return mapReduce ? sink.getName() : super.getName();
    }

    @Override
    public boolean getIsReduceSink() {
        return true;
    }

    @Override
    public String getReduceOutputName() {
        return sink.getReduceOutputName();
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        feeder = mapReduce ? Feeder.ofMapReduce(conf, phase) : Feeder.ofTez(phase);
        partitioner = null; // a reused container runs the same operator objects again
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"})
    public void setOutputCollector(OutputCollector shuffle) {
        try {
            if (partitioner == null) { // Hive calls this once for each path to this operator
                Object before = sink.getParentOperators().get(0);
                partitioner = new Partitioner(routing, feeder, cutting, getConfiguration(),
                    before instanceof Outlet ? (Outlet) before : shuffle);
                if (before instanceof Outlet && partitioner.cuts()) {
                    ((Outlet) before).leaveValues();
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sink.setOutputCollector(partitioner);
    }

    /** A task that hashed while others routed would give a bucket two writers, so it must fail. */
    @Override
    public void process(Object row, int tag) throws HiveException {
        if (partitioner == null) {
            throw new HiveException("Ballast's routing was not installed on "
                + getReduceOutputName() + ": set ballast.mode=off, and report this");
        }
    }

    @Override
    protected void closeOp(boolean abort) throws HiveException {
        try {
            if (partitioner != null) {
                partitioner.finish(abort);
            }
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }
}
