package ballast.task.statistics;

import ballast.task.kernel.Column;
import ballast.task.kernel.Kind;
import ballast.task.kernel.Tray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationBufferRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorAggregateExpression.AggregationBuffer;

/** The summaries of all columns, for the groups that one of Hive's group-bys has: one for each partition. */
final class Groups {
    /** What Hive keeps for a group in place of an aggregate's own buffer. */
    final class Group implements AggregationBuffer {
        private static final long serialVersionUID = 1L;

        final int number = count++;
        /**
         * Whether a whole batch came for this group alone. For a column of only NULLs, Hive's sketch is then
         * empty, and otherwise NULL.
         */
        boolean hadBatch;
        private boolean used;

        @Override
        public int getVariableSize() {
            return 0;
        }

        @Override
        public void reset() {
            if (used) {
                settle();
                columns.forEach(column -> column.clear(number));
            }
            used = false;
            hadBatch = false;
        }
    }

    long rows;
    /** The group that was made last. At first it is the one group of a group-by with no key. */
    Group latest;

    private final List<Summaries> columns = new ArrayList<>();
    private final Column view = new Column();
    /** The group of each row that is yet to be summarized: those on the tray, and then those of a batch. */
    private int[] numbers = new int[0];
    private int waiting;
    private Tray tray;
    private int count;

    Groups() {
        latest = new Group();
    }

    Group add() {
        latest = new Group();
        return latest;
    }

    /**
     * The group that a buffer stands for. A group-by with no key has made its buffers before Ballast took
     * over, so those are Hive's own, and stand for the one group.
     */
    Group of(AggregationBuffer buffer) {
        return buffer instanceof Group ? (Group) buffer : latest;
    }

    /**
     * The summaries of a column, which are made if there are none of that kind. With a null {@code kind}, it
     * returns any that the column has already, or null.
     */
    Summaries find(int column, Kind kind) {
        for (Summaries known : columns) {
            if (known.column == column && (kind == null || known.kind == kind)) {
                return known;
            }
        }
        if (kind != null) {
            columns.add(new Summaries(column, kind));
            return columns.get(columns.size() - 1);
        }
        return null;
    }

    /** Adds a batch whose rows all belong to {@code group}. */
    void gather(VectorizedRowBatch batch, Group group) {
        makeRoom(batch);
        Arrays.fill(numbers, waiting, waiting + batch.size, group.number);
        group.used = true;
        group.hadBatch = true;
        gather(batch);
    }

    /**
     * Adds a batch of several groups. {@code buffers} has each row's buffers, and the one at {@code place} is
     * its {@link Group}.
     */
    void gather(VectorizedRowBatch batch, VectorAggregationBufferRow[] buffers, int place) {
        makeRoom(batch);
        for (int row = 0; row < batch.size; row++) {
            Group group = (Group) buffers[row].getAggregationBuffer(place);
            group.used = true;
            numbers[waiting + row] = group.number;
        }
        gather(batch);
    }

    /** Summarizes the rows that are still on the tray. Call this before reading a summary. */
    void settle() {
        if (waiting > 0) {
            tray.flush();
        }
    }

    private void makeRoom(VectorizedRowBatch batch) {
        if (numbers.length < waiting + batch.size) {
            numbers = Arrays.copyOf(numbers, waiting + batch.size);
        }
    }

    private void gather(VectorizedRowBatch batch) {
        if (tray == null) {
            tray = new Tray(columns.stream().mapToInt(column -> column.column).toArray(), this::summarize);
        }
        waiting += batch.size;
        rows += batch.size;
        tray.pass(batch, 0, batch.size);
    }

    private void summarize(VectorizedRowBatch batch, int from, int end) {
        for (Summaries column : columns) {
            column.add(batch, numbers, count, view);
        }
        waiting -= end - from;
        System.arraycopy(numbers, end - from, numbers, 0, waiting);
    }
}
