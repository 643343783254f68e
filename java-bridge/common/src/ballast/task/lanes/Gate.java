package ballast.task.lanes;

import ballast.task.AddedOperator;
import ballast.task.TallyOperator;
import ballast.task.attempts.Attempt;
import ballast.task.attempts.Leftovers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/**
 * Stands in front of the sorted shuffle's reduce sink. The rows of a partition that has a lane go to a
 * {@link LaneSink} in this task, and skip the shuffle. All others go on to the reduce sink.
 */
public abstract class Gate extends AddedOperator {
    private static final long serialVersionUID = 1L;

    /** The columns that the file sink gets: each a column of this operator's input, or a constant. */
    ExprNodeDesc[] written;
    LanePolicy policy;
    FileSinkDesc target;
    transient Lanes lanes;
    transient OpenFiles files;
    private int firstWriter;
    private int step;
    private transient int writer;
    private transient LaneSink sink;
    private transient boolean counted;
    /** The rows of each partition that waits for a lane, in their order. */
    private transient Map<Lanes.Way, List<Rows>> held;

    /** Some rows of one partition. */
    interface Rows {
        void write() throws HiveException;

        void shuffle() throws HiveException;

        /** The same rows, copied if need be, so that they outlast Hive's reuse of its batch or its row. */
        Rows keep() throws HiveException;

        Weight weight();
    }

    /** For Kryo. */
    Gate() {
    }

    Gate(Operator<?> sender, ExprNodeDesc[] written) {
        super(sender);
        this.written = written;
    }

    /**
     * Gives the gate its policy and the file sink to copy. Feeder i writes its files as writer number {@code
     * first + i * apart}, which no other writer of the insert may have.
     */
    public void allow(LanePolicy allowed, FileSinkDesc original, int first, int apart) {
        policy = allowed;
        target = original;
        firstWriter = first;
        step = apart;
    }

    /** The inspectors of the {@link #written} columns, as the lanes' rows hold them. */
    abstract ObjectInspector[] inspectors();

    /** Called after the lanes' last row. */
    void finish() {
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        long number = firstWriter + (long) Attempt.tez().getTaskIndex() * step;
        writer = (int) number;
        sink = null; // a reused container runs this same operator again, from a cached plan
        counted = false;
        held = new HashMap<>();
        LanePolicy.Limit limit = policy.limit(Runtime.getRuntime().maxMemory());
        files = new OpenFiles(limit.bufferedBytes);
        Path folder = new Path(policy.folder, Long.toString(number));
        try {
            lanes = new Lanes(policy, number > policy.mostWriter ? 0 : limit.mostOpen,
                folder.getFileSystem(conf), folder);
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }

    final int firstKey() {
        return written.length - target.getDynPartCtx().getNumDPCols();
    }

    /**
     * The way of a row's partition. It is named as the file sink would name it, so keys that share a folder
     * share a way.
     */
    final Lanes.Way find(Object[] row) {
        List<String> partition = new ArrayList<>();
        for (int key = firstKey(); key < row.length; key++) {
            String value = row[key] == null ? "" : row[key].toString();
            partition.add(value.isEmpty() ? target.getDynPartCtx().getDefaultPartitionName() : value);
        }
        return lanes.find(partition);
    }

    final void pass(Lanes.Way way, Rows rows) throws HiveException {
        if (way.isShuffled()) {
            rows.shuffle();
        } else if (way.isOpen()) {
            rows.write();
            files.wrote(way.lane, laneSink(), rows.weight().bytes);
        } else {
            held.computeIfAbsent(way, key -> new ArrayList<>()).add(rows.keep());
            lanes.hold(way, rows.weight().bytes, rows.weight().memory);
            if (lanes.isFull()) {
                settle(false);
            }
        }
    }

    /** Settles the waiting partitions if a span has ended. Call it between two batches, or two rows. */
    final void checkSpan() throws HiveException {
        if (lanes.hasSpanEnded()) {
            settle(false);
        }
    }

    private void settle(boolean last) throws HiveException {
        for (Lanes.Way way : lanes.settle(last)) {
            List<Rows> earlier = held.remove(way);
            for (int i = 0; earlier != null && i < earlier.size(); i++) {
                pass(way, earlier.set(i, null));
            }
        }
    }

    final FileSinkOperator laneSink() throws HiveException {
        if (sink == null) {
            sink = new LaneSink(target, inspectors(), writer, getConfiguration(), reporter);
        }
        return sink.operator;
    }

    final Operator<?> reduceSink() {
        return getChildOperators().get(0);
    }

    /**
     * Commits no lane's file before this attempt's list of lanes is published, and so binds later attempts.
     */
    @Override
    protected final void closeOp(boolean abort) throws HiveException {
        boolean agreed = false;
        try {
            if (!abort && lanes != null) {
                settle(true);
                finish();
                lanes.publish();
                prepareCommit();
                agreed = true;
            }
        } catch (IOException e) {
            throw new HiveException(e);
        } finally {
            held = null;
            files = null;
            closeLanes(agreed);
        }
    }

    private void prepareCommit() throws HiveException, IOException {
        if (Attempt.restarts() > 0) { // even with no rows, its counts must replace those of the old master's
            laneSink();
        }
        if (sink != null && policy.removesEarlier) {
            for (Lanes.Way lane : lanes.open) {
                sink.removeEarlier(lane.partition);
            }
        }
    }

    private void closeLanes(boolean commit) throws HiveException {
        if (lanes != null) {
            lanes.abandon();
        }
        if (sink == null) {
            return;
        }
        sink.operator.close(!commit);
        if (commit) {
            TallyOperator.leave(policy.tallies, TallyOperator.LANE + writer, sink.rows(), lanes.open.size(),
                getConfiguration());
        }
        if (commit && Attempt.restarts() > 0) {
            Leftovers.noteCommit(policy.restarts, writer, getConfiguration());
        }
    }

    /**
     * Gives the lanes' counters only once. Hive asks once for each path to an operator, and adds the answers
     * up, and a lateral view makes two paths.
     */
    @Override
    public final Map<String, Long> getStats() {
        Map<String, Long> counters = sink == null || counted ? Collections.emptyMap() : sink.counters();
        counted = true;
        return counters;
    }
}
