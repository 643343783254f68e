package ballast.task.lanes;

import ballast.task.vectors.BatchKeys;
import ballast.task.vectors.BatchRows;
import ballast.task.vectors.Selection;
import ballast.task.writers.Batches;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;

/** The gate of a vectorized task. It divides each batch's rows, and copies only those that it holds. */
public final class VectorGate extends Gate {
    private static final long serialVersionUID = 1L;
    private static final int MOST_SPELLINGS = 4096;
    /**
     * The memory that a batch's copy takes however few its rows: for each column, and for each copied vector.
     */
    private static final int PLACE_MEMORY = 8;
    private static final int VECTOR_MEMORY = 128;

    private int[] columns;
    private int[] sent;
    private int[] shown;
    /** For each of {@link #sent}: whether that column goes into the files. A partition key does not. */
    private transient boolean[] data;
    private transient BatchRows rows;
    /** Null unless the lanes get whole batches. */
    private transient Batches batches;
    private transient BatchKeys keys;
    private transient Selection selection;
    /**
     * A cache of ways by a key's spelling, its bytes in the batch. That is quicker than by the partition's
     * name.
     */
    private transient Map<BytesWritable, Lanes.Way> spellings;
    private transient DataOutputBuffer spelling;
    private transient BytesWritable probe;
    private transient Lanes.Way[] ways;
    private transient int[] chosen;

    /** The rows at {@code places} in a batch. */
    private final class Run implements Rows {
        private final VectorizedRowBatch batch;
        private final int[] places;
        private final int from;
        private final int end;
        private final Weight weight = new Weight();

        Run(VectorizedRowBatch batch, int[] places, int from, int end) {
            this.batch = batch;
            this.places = places;
            this.from = from;
            this.end = end;
            for (int i = 0; i < sent.length; i++) {
                Vectors.weigh(batch.cols[sent[i]], places, from, end, data[i], weight);
            }
            weight.memory += (long) batch.cols.length * PLACE_MEMORY + (sent.length + 1L) * VECTOR_MEMORY;
        }

        @Override
        public void write() throws HiveException {
            int next = from;
            while (next < end) {
                laneSink().process(rows.row(batch, places[next++], 0), 0);
                if (batches != null) {
                    next = batches.append(laneSink(), rows, batch, places, next, end);
                }
            }
        }

        @Override
        public void shuffle() throws HiveException {
            selection.send(reduceSink(), batch, places, from, end);
        }

        /**
         * Copies the columns that are sent. The copy shares the batch's spare vectors, in which the reduce
         * sink works out its constants.
         */
        @Override
        public Rows keep() throws HiveException {
            VectorizedRowBatch copy = new VectorizedRowBatch(batch.cols.length, end - from);
            System.arraycopy(batch.cols, 0, copy.cols, 0, batch.cols.length);
            Arrays.stream(shown).forEach(column -> copy.cols[column] = null);
            for (int column : sent) {
                copy.cols[column] =
                    Vectors.copy(batch.cols[column], Arrays.copyOfRange(places, from, end));
            }
            Arrays.setAll(copy.selected, row -> row);
            return new Run(copy, copy.selected, 0, end - from);
        }

        @Override
        public Weight weight() {
            return weight;
        }
    }

    /** For Kryo. */
    VectorGate() {
    }

    /**
     * The arrays hold places in a batch. {@code columns} has that of each written column, or -1 for a
     * constant. {@code sent} has those that the reduce sink reads, and {@code shown} all that it is given.
     */
    public VectorGate(Operator<?> sender, ExprNodeDesc[] written, int[] columns, int[] sent, int[] shown) {
        super(sender, written);
        this.columns = columns;
        this.sent = sent;
        this.shown = shown;
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        Object[] constants = new Object[columns.length];
        Arrays.setAll(constants, i -> columns[i] < 0 ? BatchRows.constant(written[i]) : null);
        rows = new BatchRows(Arrays.stream(written).map(ExprNodeDesc::getTypeInfo).toArray(TypeInfo[]::new),
            columns, constants, firstKey());
        batches = policy.batches ? Batches.of(target) : null;
        keys = new BatchKeys(Arrays.stream(columns).skip(firstKey()).filter(place -> place >= 0).toArray());
        data = new boolean[sent.length];
        for (int i = 0; i < sent.length; i++) {
            data[i] = ArrayUtils.contains(Arrays.copyOf(columns, firstKey()), sent[i]);
        }
        selection = new Selection();
        spellings = new HashMap<>();
        spelling = new DataOutputBuffer();
        probe = new BytesWritable();
        ways = new Lanes.Way[0];
    }

    @Override
    ObjectInspector[] inspectors() {
        return rows.inspectors;
    }

    @Override
    public void process(Object input, int tag) throws HiveException {
        VectorizedRowBatch batch = (VectorizedRowBatch) input;
        int size = batch.size;
        if (ways.length < size) {
            ways = new Lanes.Way[size];
            chosen = new int[size];
        }
        int[] all = selection.of(batch);
        boolean[] starts = keys.starts(batch, all);
        try {
            for (int i = 0; i < size; i++) {
                ways[i] = starts[i] ? find(batch, all[i]) : ways[i - 1];
                lanes.count(ways[i]);
            }
        } catch (IOException e) {
            throw new HiveException(e);
        }
        List<Lanes.Way> others = new ArrayList<>();
        int from = divide(all, size, others);
        selection.send(reduceSink(), batch, chosen, 0, from);
        for (Lanes.Way way : others) {
            pass(way, batch, from, way.cursor);
            from = way.cursor;
            way.cursor = 0;
        }
        checkSpan();
    }

    /**
     * Groups a batch's rows by their way, in {@link #chosen}. The rows for the shuffle come first, and their
     * count is returned. Then come the rows of each other way, which is added to {@code others} with its
     * cursor left where its rows end.
     */
    private int divide(int[] all, int size, List<Lanes.Way> others) {
        int shuffled = 0;
        for (int i = 0; i < size; i++) {
            if (ways[i].isShuffled()) {
                chosen[shuffled++] = all[i];
            } else if (ways[i].cursor++ == 0) {
                others.add(ways[i]);
            }
        }
        int start = shuffled;
        for (Lanes.Way way : others) {
            int count = way.cursor;
            way.cursor = start;
            start += count;
        }
        for (int i = 0; i < size; i++) {
            if (!ways[i].isShuffled()) {
                chosen[ways[i].cursor++] = all[i];
            }
        }
        return shuffled;
    }

    private Lanes.Way find(VectorizedRowBatch batch, int row) throws IOException {
        keys.spell(batch, row, spelling.reset());
        probe.set(spelling.getData(), 0, spelling.getLength());
        Lanes.Way way = spellings.get(probe);
        if (way == null) {
            way = find(rows.row(batch, row, firstKey()));
            if (spellings.size() < MOST_SPELLINGS && probe.getLength() <= Lanes.LONGEST_NAME) {
                spellings.put(new BytesWritable(probe.copyBytes()), way);
            }
        }
        return way;
    }

    /** A batch of long rows is passed in parts, so that memory is checked before it runs out. */
    private void pass(Lanes.Way way, VectorizedRowBatch batch, int from, int end) throws HiveException {
        Run run = new Run(batch, chosen, from, end);
        if (run.weight.bytes > files.step && end - from > 1) {
            pass(way, batch, from, (from + end) / 2);
            pass(way, batch, (from + end) / 2, end);
        } else {
            pass(way, run);
        }
    }

    @Override
    void finish() {
        if (batches != null) {
            batches.log();
        }
    }
}
