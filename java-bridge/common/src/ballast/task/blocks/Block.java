package ballast.task.blocks;

import ballast.task.kernel.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * Reads the rows of one block in a reducer. First comes the <em>layout</em>: a byte for each of the shuffle's
 * values, which is 1 if the kernel packed it as a column, and 0 if Hive serialized it. Then comes the block,
 * as native/kernel/block.h describes it.
 *
 * <p>The reader is in Java because a reducer may be unable to load the kernel that its feeders had.
 */
final class Block extends Run {
    /** The bytes of heap that one {@link Strip} takes. */
    private static final int STRIP_MEMORY = 48;

    private final Decoder decoder;
    private final Decoder.Values serialized;
    private final int rows;
    private final boolean oneKey;
    private final Strip keyStrip;
    private final Strip rest;
    /** The packed column of each value, or null for a value that Hive serialized into {@link #rest}. */
    private final Strip[] strips;
    private int row;

    Block(byte[] bytes, int start, int end, Decoder decoder) throws IOException {
        ByteBuffer block = ByteBuffer.wrap(bytes, 0, end).order(ByteOrder.LITTLE_ENDIAN);
        this.decoder = decoder;
        strips = new Strip[decoder.kinds.length];
        int at = start + strips.length;
        if (end - at < 2 * Integer.BYTES) {
            throw Parcel.damaged();
        }
        rows = block.getInt(at);
        int keyCount = block.getInt(at + Integer.BYTES);
        oneKey = keyCount == 1;
        if (rows < 1 || rows > VectorizedRowBatch.DEFAULT_SIZE || !oneKey && keyCount != rows) {
            throw Parcel.damaged();
        }
        keyStrip = new Strip(block, at + 2 * Integer.BYTES, keyCount, true);
        rest = new Strip(block, keyStrip.end, rows, true);
        at = rest.end;
        for (int value = 0; value < strips.length; value++) {
            if (bytes[start + value] != 0 && decoder.kinds[value] != null) {
                strips[value] = new Strip(block, at, rows, decoder.kinds[value] == Kind.TEXT);
                at = strips[value].end;
            }
        }
        if (at != end || keyStrip.hasNulls() || rest.hasNulls()) {
            throw Parcel.damaged();
        }
        serialized = decoder.rest(ByteBuffer.wrap(bytes, start, strips.length));
        keys = bytes;
        keyStart = keyStrip.text;
        keyLength = (int) keyStrip.read();
    }

    @Override
    int ready() {
        return oneKey ? rows - row : Math.min(rows - row, 1);
    }

    @Override
    int memory() {
        return keys.length + (strips.length + 2) * STRIP_MEMORY;
    }

    @Override
    void take(int count, VectorizedRowBatch batch) throws IOException {
        int firstValue = decoder.cargo.keys();
        for (int value = 0; value < strips.length; value++) {
            if (strips[value] != null) {
                copy(value, count, batch.cols[firstValue + value], batch.size);
            }
        }
        for (int i = 0; serialized != null && i < count; i++) {
            int length = (int) rest.read();
            serialized.read(keys, rest.text, length, batch, batch.size + i);
            rest.text += length;
        }
        row += count;
        if (!oneKey && row < rows) {
            keyStart += keyLength;
            keyLength = (int) keyStrip.read();
        }
    }

    private void copy(int value, int count, ColumnVector to, int at) {
        Strip strip = strips[value];
        Kind kind = decoder.kinds[value];
        if (kind == Kind.TEXT) {
            copyTexts(value, count, (BytesColumnVector) to, at);
        } else if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
            double[] numbers = ((DoubleColumnVector) to).vector;
            for (int i = 0; i < count; i++) {
                numbers[at + i] = strip.takeNull(row + i, to, at + i) ? 0
                    : Double.longBitsToDouble(strip.read());
            }
        } else {
            long[] numbers = ((LongColumnVector) to).vector;
            for (int i = 0; i < count; i++) {
                numbers[at + i] = strip.takeNull(row + i, to, at + i) ? 0 : strip.read();
            }
        }
    }

    /** Copies no bytes: the batch refers to the block's own, which nothing changes. */
    private void copyTexts(int value, int count, BytesColumnVector to, int at) {
        Strip strip = strips[value];
        int start = strip.text;
        for (int i = 0; i < count; i++) {
            int length = strip.takeNull(row + i, to, at + i) ? 0 : (int) strip.read();
            to.setRef(at + i, keys, start, decoder.fit(value, keys, start, length));
            start += length;
        }
        strip.text = start;
    }
}
