package ballast.task.blocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;

/** One column of a block: numbers, or the lengths and the bytes of texts. native/kernel/block.h has them. */
final class Strip {
    private static final int HAS_NULLS = 0x80;

    /** Where it ends in the block. */
    final int end;
    /** Where the next row's text starts. */
    int text;

    private final ByteBuffer block;
    private final int width;
    private final long base;
    private final int nulls;
    private final int numbers;

    /** Throws unless all of it lies before the limit of {@code block}. */
    Strip(ByteBuffer block, int start, int rows, boolean texts) throws IOException {
        if (block.limit() - start <= Long.BYTES) {
            throw Parcel.damaged();
        }
        this.block = block;
        width = block.get(start) & HAS_NULLS - 1;
        base = block.getLong(start + 1);
        nulls = (block.get(start) & HAS_NULLS) == 0 ? -1 : start + 1 + Long.BYTES;
        numbers = start + 1 + Long.BYTES + (nulls < 0 ? 0 : rows);
        long last = numbers + (long) rows * width;
        if (width > Long.BYTES || Integer.bitCount(width) > 1 || last > block.limit()) {
            throw Parcel.damaged();
        }
        text = (int) last;
        for (int row = 0; texts && row < rows; row++) {
            long length = get(row);
            if (length < 0 || length > block.limit() - last) {
                throw Parcel.damaged();
            }
            last += length;
        }
        end = (int) last;
    }

    long get(int row) {
        switch (width) {
            case 0:
                return base;
            case Byte.BYTES:
                return base + Byte.toUnsignedLong(block.get(numbers + row));
            case Short.BYTES:
                return base + block.getChar(numbers + row * Short.BYTES);
            case Integer.BYTES:
                return base + Integer.toUnsignedLong(block.getInt(numbers + row * Integer.BYTES));
            default:
                return base + block.getLong(numbers + row * Long.BYTES);
        }
    }

    void copyNulls(int from, int count, ColumnVector to, int at) {
        for (int i = 0; nulls >= 0 && i < count; i++) {
            if (block.get(nulls + from + i) != 0) {
                to.isNull[at + i] = true;
                to.noNulls = false;
            }
        }
    }
}
