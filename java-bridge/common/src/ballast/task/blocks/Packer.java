package ballast.task.blocks;

import ballast.task.Outlet;
import ballast.task.attempts.Attempt;
import ballast.task.kernel.KernelOperator;
import java.io.IOException;
import java.lang.reflect.Field;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.reducesink.VectorReduceSinkCommonOperator;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.VectorReduceSinkInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Stands in front of the sorted shuffle's reduce sink, and takes what that sends. The sink still makes each
 * row's key and hash, so buckets, reducers and the order of rows are Hive's own. A vectorized sink is told
 * that its rows have no values, and those are taken from the batch as columns. Rows wait in a {@link Span},
 * and enter the shuffle in blocks.
 */
public final class Packer extends KernelOperator implements Outlet {
    private static final long serialVersionUID = 1L;
    private static final Field NO_VALUES =
        FieldUtils.getField(VectorReduceSinkCommonOperator.class, "isEmptyValue", true);

    private Cargo cargo;
    private Allowance memory;
    private int blockBytes;
    private int sender;
    private transient Dispatch dispatch;
    private transient long mostMemory;
    /** Where a batch has the values. Null if the sink serializes them itself. */
    private transient VectorReduceSinkInfo columns;
    private transient Loading loading;
    private transient Span span;
    /**
     * The batch that the sink is sending; how many of its rows the sink has sent; and of those, how many have
     * had their columns passed on to the span.
     */
    private transient VectorizedRowBatch batch;
    private transient int seen;
    private transient int put;

    /** For Kryo. */
    Packer() {
    }

    /** {@code sender} is the index of {@code sink} among the reduce sinks that feed the shuffle. */
    public Packer(Operator<?> sink, int sender, Cargo cargo, Allowance memory, int blockBytes, Path faults) {
        super(sink, faults);
        this.sender = sender;
        this.cargo = cargo;
        this.memory = memory;
        this.blockBytes = blockBytes;
    }

    @Override
    public void leaveValues() {
        takeValues(false);
    }

    private Operator<?> sink() {
        return getChildOperators().get(0);
    }

    @Override
    public boolean getIsReduceSink() {
        return true;
    }

    @Override
    public String getReduceOutputName() {
        return sink().getReduceOutputName();
    }

    /**
     * The sink is initialized after this operator. It must then be as Hive planned it, so this undoes any
     * change from an earlier task that ran the same plan in this container.
     */
    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        dispatch = null;
        loading = null;
        batch = null;
        mostMemory = memory.bytes();
        span = hasKernel() ? new Span(new byte[cargo.values()], new byte[0]) : null;
        takeValues(false);
    }

    private void takeValues(boolean wanted) {
        columns = null;
        if (cargo.values() == 0 || NO_VALUES == null || !(sink() instanceof VectorReduceSinkCommonOperator)) {
            return;
        }
        try {
            NO_VALUES.setBoolean(sink(), wanted);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
        if (wanted) {
            columns = ((VectorReduceSinkDesc) ((VectorReduceSinkCommonOperator) sink()).getVectorDesc())
                .getVectorReduceSinkInfo();
        }
    }

    @Override
    @SuppressWarnings({"rawtypes", "unchecked"})
    public void setOutputCollector(OutputCollector shuffle) {
        if (dispatch == null) { // Hive calls this once for each path to this operator
            dispatch = new Dispatch(shuffle, sender, Attempt.tez().getTaskIndex());
            sink().setOutputCollector(this);
            takeValues(span != null);
        }
    }

    @Override
    public void process(Object row, int tag) throws HiveException {
        if (dispatch == null) {
            throw new HiveException("Ballast's blocks were not installed on " + getReduceOutputName()
                + ": set ballast.moves.off=blocks, and report this");
        }
        if (columns == null) {
            sink().process(row, 0);
            return;
        }
        batch = (VectorizedRowBatch) row;
        seen = 0;
        put = 0;
        sink().process(row, 0);
        if (seen != batch.size) {
            throw new HiveException("the reduce sink sent " + seen + " of a batch's " + batch.size + " rows");
        }
        putColumns();
        batch = null;
    }

    @Override
    public void collect(HiveKey key, BytesWritable value) throws IOException {
        if (span == null) {
            dispatch.sendRow(key, value);
            return;
        }
        if (columns == null) {
            span.add(key, value.getBytes(), value.getLength(), 0);
        } else {
            if (seen == 0) { // only now has the sink worked out its constants
                begin();
            }
            loading.add(key, batch, seen++);
        }
        if (span.memory() >= mostMemory) {
            putColumns();
            drain();
        }
    }

    private void begin() throws IOException {
        if (loading == null || !loading.suits(batch)) {
            drain();
            loading = new Loading(cargo, columns.getReduceSinkValueColumnMap(),
                columns.getReduceSinkValueTypeInfos(), batch);
            span = loading.span;
        }
        loading.begin(batch);
    }

    private void putColumns() {
        if (columns != null && put < seen) {
            loading.tray.pass(batch, put, seen);
            put = seen;
        }
    }

    private void drain() throws IOException {
        if (loading != null) {
            loading.tray.flush();
        }
        span.drain(!cargo.sorted, blockBytes, dispatch);
    }

    /**
     * Sends the last span. Hive 3 closes a task that has failed as if it had not, so this also fails if a
     * batch was left half sent.
     */
    @Override
    protected void closeOp(boolean abort) throws HiveException {
        try {
            if (!abort && batch != null) {
                throw new HiveException("a batch was not sent whole");
            }
            if (!abort && span != null) {
                drain();
            }
        } catch (IOException e) {
            throw new HiveException(e);
        } finally {
            span = null;
            loading = null;
            batch = null;
        }
    }
}
