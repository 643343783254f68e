package ballast.task;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;

/**
 * Stands in front of the sorted shuffle's reduce sink. The rows of a partition that has a lane go to a
 * {@link LaneSink} in this task, and skip the shuffle. All others go on to the reduce sink.
 */
public abstract class Gate extends AddedOperator {
    private static final long serialVersionUID = 1L;

    /** The columns that the file sink gets: each a column of this operator's input, or a constant. */
    ExprNodeDesc[] written;
    LanePolicy policy;
    transient Lanes lanes;
    private FileSinkDesc target;
    private int firstWriter;
    private int step;
    private transient int writer;
    private transient LaneSink sink;
    private transient long shuffled;
    private transient boolean counted;

    /** For Kryo. */
    Gate() {
    }

    Gate(Operator<?> sender, ExprNodeDesc[] written) {
        super(sender);
        this.written = written;
    }

    /** Feeder i writes as number {@code first + i * apart}, which no other writer of the insert may have. */
    public void allow(LanePolicy allowed, FileSinkDesc original, int first, int apart) {
        policy = allowed;
        target = original;
        firstWriter = first;
        step = apart;
    }

    /** Of the {@link #written} columns, as the lanes' rows hold them. */
    abstract ObjectInspector[] inspectors();

    /** Sends on any rows that are held back. */
    abstract void drain() throws HiveException;

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        Feeder feeder = Feeder.ofTez(0);
        long number = firstWriter + (long) feeder.index * step;
        writer = (int) number;
        sink = null; // a container runs a cached plan again
        shuffled = 0;
        counted = false;
        Path folder = new Path(policy.folder, Long.toString(number));
        try {
            lanes = new Lanes(policy,
                number > policy.mostWriter ? 0 : policy.mostOpen(Runtime.getRuntime().maxMemory()),
                feeder.count, folder.getFileSystem(conf), folder);
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }

    final int firstKey() {
        return written.length - target.getDynPartCtx().getNumDPCols();
    }

    /** Names the partition as the file sink does, so keys that share a folder share a way. */
    final Lanes.Way find(Object[] row) {
        List<String> partition = new ArrayList<>();
        for (int key = firstKey(); key < row.length; key++) {
            String value = row[key] == null ? "" : row[key].toString();
            partition.add(value.isEmpty() ? target.getDynPartCtx().getDefaultPartitionName() : value);
        }
        return lanes.find(partition);
    }

    final FileSinkOperator laneSink() throws HiveException {
        if (sink == null) {
            sink = new LaneSink(target, inspectors(), writer, getConfiguration(), reporter);
        }
        return sink.operator;
    }

    /** Adds a row to the digest of those that are shuffled, in which their order does not count. */
    final void witness(IntFunction<Object> row) {
        long hash = 1;
        for (int column : policy.witnesses) {
            hash = mix(hash + ObjectInspectorUtils.hashCode(row.apply(column), inspectors()[column]));
        }
        shuffled += hash;
    }

    private static long mix(long value) {
        return new SplittableRandom(value).nextLong();
    }

    final Operator<?> reduceSink() {
        return getChildOperators().get(0);
    }

    /** No lane's file is committed before the choices are agreed. */
    @Override
    protected final void closeOp(boolean abort) throws HiveException {
        boolean agreed = false;
        try {
            if (!abort && lanes != null) {
                drain();
                lanes.publish(shuffled);
                if (sink != null && policy.removesEarlier) {
                    for (Lanes.Way lane : lanes.open) {
                        sink.removeEarlier(lane.partition);
                    }
                }
                agreed = true;
            }
        } catch (IOException e) {
            throw new HiveException(e);
        } finally {
            closeLanes(agreed);
        }
    }

    private void closeLanes(boolean commit) throws HiveException {
        if (lanes != null) {
            lanes.abandon();
        }
        if (sink != null) {
            sink.operator.close(!commit);
            if (commit) {
                TallyOperator.leave(policy.tallies, TallyOperator.LANE + writer, sink.rows(),
                    lanes.open.size(), getConfiguration());
            }
        }
    }

    /** Hive asks once for each path to an operator, and adds the answers up. A lateral view has two. */
    @Override
    public final Map<String, Long> getStats() {
        Map<String, Long> counters = sink == null || counted ? Collections.emptyMap() : sink.counters();
        counted = true;
        return counters;
    }
}
