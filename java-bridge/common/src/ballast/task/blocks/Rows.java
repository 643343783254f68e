package ballast.task.blocks;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * Rows as Hive serializes them, each with the lengths of its key and its value before it. They come singly
 * from a feeder that has no kernel, and from the files of a merge that did not fit in memory.
 */
final class Rows extends Run {
    private final DataInputStream in;
    private final Decoder decoder;
    private long left;
    private int valueLength;

    /** Reads {@code count} rows from {@code in}, which {@link #close} closes. */
    Rows(DataInputStream in, long count, Decoder decoder) throws IOException {
        this.in = in;
        this.decoder = decoder;
        left = count;
        readRow();
    }

    static Rows single(byte[] bytes, int start, int end, Decoder decoder) throws IOException {
        return new Rows(new DataInputStream(new ByteArrayInputStream(bytes, start, end - start)), 1, decoder);
    }

    static void write(DataOutput out, byte[] key, int keyStart, int keyLength, byte[] value, int valueLength)
        throws IOException {
        out.writeInt(keyLength);
        out.writeInt(valueLength);
        out.write(key, keyStart, keyLength);
        out.write(value, 0, valueLength);
    }

    private void readRow() throws IOException {
        keyLength = in.readInt();
        valueLength = in.readInt();
        keys = new byte[keyLength + valueLength];
        in.readFully(keys);
    }

    @Override
    int ready() {
        return (int) Math.min(left, 1);
    }

    @Override
    int memory() {
        return keys.length;
    }

    @Override
    void take(int count, VectorizedRowBatch batch) throws IOException {
        if (decoder.whole != null) {
            decoder.whole.read(keys, keyLength, valueLength, batch, batch.size);
        }
        if (--left > 0) {
            readRow();
        }
    }

    @Override
    void close() throws IOException {
        in.close();
    }
}
