package ballast.task;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Installs a {@link Partitioner} on one reduce sink, as its later sibling. Hive hands the shuffle's
 * collector to each child that names the edge, in order, so this one can wrap what the sink got.
 *
 * <p>{@code hive.mapred.partitioner} would not do: it serves every shuffle of the query, is told no
 * edge, and cannot fold a key before the sort.
 */
public final class RouteOperator extends ForwardOperator {
    private static final long serialVersionUID = 1L;

    private Operator<?> sink;
    private Routing routing;
    private boolean mapReduce;
    private transient boolean installed;

    /** For Kryo. */
    RouteOperator() {
    }

    public RouteOperator(Operator<?> sink, Routing routing, boolean mapReduce) {
        super(sink.getCompilationOpContext());
        setConf(new ForwardDesc());
        this.sink = sink;
        this.routing = routing;
        this.mapReduce = mapReduce;
    }

    public Operator<?> sink() {
        return sink;
    }

    /** MapReduce finds the children that get its collector by their name. */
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
        installed = false; // a container runs a cached plan again
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"})
    public void setOutputCollector(OutputCollector shuffle) {
        sink.setOutputCollector(new Partitioner(routing, shuffle));
        installed = true;
    }

    /** A task that hashed while others routed would give a bucket two writers, so it must fail. */
    @Override
    public void process(Object row, int tag) throws HiveException {
        if (!installed) {
            throw new HiveException("Ballast's routing was not installed on "
                + getReduceOutputName() + ": set ballast.mode=off, and report this");
        }
    }
}
