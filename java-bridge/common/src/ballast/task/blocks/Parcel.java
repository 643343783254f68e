package ballast.task.blocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;

/**
 * The value of one record of the shuffle. To Hive it is a struct with one binary field. The binary has a byte
 * that says {@link #BLOCK} or {@link #ROW}, then a {@link Block} or a single row as {@link Rows} reads it,
 * and then a CRC-32.
 */
final class Parcel {
    static final byte ROW = 0;
    static final byte BLOCK = 1;
    /** Where the block or the row begins, counted from the start of the record, and of its binary. */
    static final int START = 7;
    static final int START_IN_BINARY = 1;
    static final int CHECKSUM = Integer.BYTES;

    /** LazyBinary's bytes for "only the first field is not NULL", and for "a length of 4 bytes follows". */
    private static final byte ONE_FIELD = 1;
    private static final byte FOUR_BYTES = -116;

    private Parcel() {
    }

    /**
     * Writes the header and the checksum around the contents, which {@code record} already has from {@link
     * #START} up to {@code end}. Returns the record's length.
     */
    static int seal(byte[] record, byte what, int end) {
        int binary = START - START_IN_BINARY;
        ByteBuffer out = ByteBuffer.wrap(record);
        out.put(ONE_FIELD).put(FOUR_BYTES).putInt(end + CHECKSUM - binary).put(what);
        out.putInt(end, sum(record, binary, end));
        return end + CHECKSUM;
    }

    /** Returns the rows in a record's binary. */
    static Run open(byte[] binary, Decoder decoder) throws IOException {
        int end = binary.length - CHECKSUM;
        if (end < START_IN_BINARY || ByteBuffer.wrap(binary).getInt(end) != sum(binary, 0, end)) {
            throw damaged();
        }
        return binary[0] == BLOCK ? new Block(binary, START_IN_BINARY, end, decoder)
            : Rows.single(binary, START_IN_BINARY, end, decoder);
    }

    static IOException damaged() {
        return new IOException("a block of Ballast's was damaged in the shuffle");
    }

    private static int sum(byte[] bytes, int start, int end) {
        CRC32 sum = new CRC32();
        sum.update(bytes, start, end - start);
        return (int) sum.getValue();
    }
}
