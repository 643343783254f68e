package ballast.task.blocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;

/** Reads one column of a block, from its first row to its last. native/kernel/block.h has the format. */
final class Strip {
    private static final int HAS_NULLS = 0x80;
    /** The column's base is a varint: each byte has 7 bits of it, and a bit that says that more follow. */
    private static final int BITS = 7;
    private static final int MORE = 1 << BITS;

    /** Where the column ends in the block. */
    final int end;
    /** Where the next text starts. */
    int text;

    private final ByteBuffer block;
    private final int width;
    private final long base;
    private final int nulls;
    private int next;

    /** Throws unless the whole column lies before the limit of {@code block}. */
    Strip(ByteBuffer block, int start, int rows, boolean texts) throws IOException {
        this.block = block;
        next = start;
        int head = readByte();
        width = head & HAS_NULLS - 1;
        long zigzag = 0;
        for (int shift = 0, group = MORE; group >= MORE; shift += BITS) {
            group = readByte();
            zigzag |= (long) (group & MORE - 1) << shift;
        }
        base = zigzag >>> 1 ^ -(zigzag & 1);
        nulls = head < HAS_NULLS ? -1 : next;
        int values = rows;
        for (int row = 0; nulls >= 0 && row < rows; row += Byte.SIZE) {
            values -= Integer.bitCount(readByte() & (1 << Math.min(rows - row, Byte.SIZE)) - 1);
        }
        int numbers = next;
        long last = numbers + (long) values * width;
        if (width > Long.BYTES || Integer.bitCount(width) > 1 || last > block.limit()) {
            throw Parcel.damaged();
        }
        text = (int) last;
        for (int value = 0; texts && value < values; value++) {
            long length = read();
            if (length < 0 || length > block.limit() - last) {
                throw Parcel.damaged();
            }
            last += length;
        }
        next = numbers;
        end = (int) last;
    }

    private int readByte() throws IOException {
        if (next >= block.limit()) {
            throw Parcel.damaged();
        }
        return Byte.toUnsignedInt(block.get(next++));
    }

    boolean hasNulls() {
        return nulls >= 0;
    }

    /**
     * Returns whether the row is NULL, and if so marks {@code place} of {@code to} as NULL. Do not call
     * {@link #read} for such a row: it has no number.
     */
    boolean takeNull(int row, ColumnVector to, int place) {
        if (nulls < 0 || (block.get(nulls + row / Byte.SIZE) >> row % Byte.SIZE & 1) == 0) {
            return false;
        }
        to.isNull[place] = true;
        to.noNulls = false;
        return true;
    }

    /** The next number, or the length of the next text. */
    long read() {
        int at = next;
        next += width;
        switch (width) {
            case 0:
                return base;
            case Byte.BYTES:
                return base + Byte.toUnsignedLong(block.get(at));
            case Short.BYTES:
                return base + block.getChar(at);
            case Integer.BYTES:
                return base + Integer.toUnsignedLong(block.getInt(at));
            default:
                return base + block.getLong(at);
        }
    }
}
