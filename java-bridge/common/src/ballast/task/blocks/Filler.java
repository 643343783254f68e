package ballast.task.blocks;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Fills batches, in the layout that Hive's reducer has, with the rows that a merge gives it. */
final class Filler {
    /** Takes a batch that is filled. It must keep no reference to it, since the batch is used again. */
    interface Reader {
        void read(VectorizedRowBatch batch) throws HiveException;
    }

    /** A batch is passed on early once the blocks and rows that it refers to have this many bytes. */
    private static final int MOST_BYTES = 8 << 20;

    private final Decoder decoder;
    private final Reader reader;
    private final VectorizedRowBatch batch;
    /** The key of all the batch's rows. It is used only if the key has no columns to sort by. */
    private byte[] key = new byte[0];
    private long bytes;

    Filler(Decoder decoder, Reader reader) {
        this.decoder = decoder;
        this.reader = reader;
        batch = decoder.cargo.batches.createVectorizedRowBatch();
        batch.reset();
    }

    /** Moves rows of one key from the front of {@code run} to the batch, as many as there is room for. */
    void take(Run run) throws IOException, HiveException {
        boolean sorted = decoder.cargo.sorted;
        if (!sorted && batch.size > 0 && run.compareKey(key, 0, key.length) != 0) {
            flush();
        }
        int count = Math.min(run.ready(), batch.getMaxSize() - batch.size);
        for (int i = 0; i < (sorted ? count : batch.size == 0 ? 1 : 0); i++) {
            decoder.key.read(run.keys, run.keyStart, run.keyLength, batch, batch.size + i);
        }
        if (!sorted && batch.size == 0) {
            key = Arrays.copyOfRange(run.keys, run.keyStart, run.keyStart + run.keyLength);
            for (int column = 0; column < decoder.cargo.keys(); column++) {
                batch.cols[column].isRepeating = true;
            }
        }
        byte[] source = run.keys;
        run.take(count, batch);
        bytes += run.ready() == 0 || run.keys != source ? source.length : 0;
        batch.size += count;
        if (batch.size == batch.getMaxSize() || bytes > MOST_BYTES) {
            flush();
        }
    }

    void flush() throws HiveException {
        if (batch.size > 0) {
            reader.read(batch);
            batch.reset();
            bytes = 0;
        }
    }
}
