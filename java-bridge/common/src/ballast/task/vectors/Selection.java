package ballast.task.vectors;

import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Sends some of a batch's rows to an operator. The batch is left as it was, for the next operator. */
public final class Selection {
    private int[] everyRow = new int[0];
    private int[] shown = new int[0];

    /** The index in the vectors of each of the batch's rows, whether or not it has a selection. */
    public int[] of(VectorizedRowBatch batch) {
        int most = Math.max(batch.size, batch.selected.length);
        if (everyRow.length < most) {
            everyRow = new int[most];
            shown = new int[most];
            Arrays.setAll(everyRow, row -> row);
        }
        return batch.selectedInUse ? batch.selected : everyRow;
    }

    public void send(Operator<?> to, VectorizedRowBatch batch, int[] rows, int from, int end)
        throws HiveException {
        if (from == end) {
            return;
        }
        int size = batch.size;
        int[] selected = batch.selected;
        boolean inUse = batch.selectedInUse;
        System.arraycopy(rows, from, shown, 0, end - from);
        batch.size = end - from;
        batch.selected = shown;
        batch.selectedInUse = true;
        try {
            to.process(batch, 0);
        } finally {
            batch.size = size;
            batch.selected = selected;
            batch.selectedInUse = inUse;
        }
    }
}
