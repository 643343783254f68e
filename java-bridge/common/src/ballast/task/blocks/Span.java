package ballast.task.blocks;

import ballast.task.kernel.Column;
import ballast.task.kernel.Kernel;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.io.HiveKey;

/** The rows that a feeder holds in memory at one time, as native/kernel/span.h has them. */
final class Span {
    /** Takes a block, which is {@code record} up to {@code end}, with the key and hash of its first row. */
    interface Receiver {
        void take(byte[] key, int keyStart, int keyLength, int hash, byte[] record, int end)
            throws IOException;
    }

    private static final int HASH = 0;
    private static final int KEY = 1;
    private static final int REST = 2;
    private static final int FIRST_COLUMN = 3;
    /**
     * The kernel's sort needs 4 longs a row. An entry of its result is 2, and the second is a row's index.
     */
    private static final int SORTING = 4;
    private static final int ENTRY = 2;
    /**
     * The most bytes that a block needs for one value, without its text, and for the header of one column.
     */
    private static final int MOST_BYTES = 9;
    private static final int MOST_COLUMN_BYTES = 12;

    /** How many of the rows have had their columns stored. */
    int filled;

    private final byte[] kinds;
    private final byte[] layout;
    private final int stride;
    private long[] words = new long[0];
    private long[] entries = new long[0];
    private byte[] text = new byte[0];
    private byte[] record = new byte[0];
    private int rows;
    private int textUsed;
    /** The bytes of text that {@link #put} has yet to store, for rows that are already added. */
    private long textOwed;
    private int heaviest;

    /**
     * {@code layout} is written before each {@link Block}. {@code kinds} has a kind for each packed column.
     */
    Span(byte[] layout, byte[] kinds) {
        this.layout = layout;
        this.kinds = kinds;
        stride = FIRST_COLUMN + kinds.length + (kinds.length + Long.SIZE - 1) / Long.SIZE;
    }

    int rows() {
        return rows;
    }

    long memory() {
        return (long) rows * (stride + SORTING) * Long.BYTES + textUsed + textOwed;
    }

    /**
     * Adds a row without its packed columns. {@code rest} is the values that Hive serialized, and {@code
     * texts} is the bytes of text that {@link #put} will store for the row.
     */
    void add(HiveKey key, byte[] rest, int restLength, long texts) {
        if (words.length < (rows + 1) * stride) {
            words = Arrays.copyOf(words, (rows + rows / 4 + 1) * stride);
        }
        int weight = Math.toIntExact(texts + key.getLength() + restLength + stride * MOST_BYTES);
        int at = rows++ * stride;
        words[at + HASH] = join(key.hashCode(), weight);
        words[at + KEY] = keep(key.getBytes(), key.getLength());
        words[at + REST] = keep(rest, restLength);
        textOwed += texts;
        heaviest = Math.max(heaviest, weight);
    }

    private static long join(int high, int low) {
        return (long) high << Integer.SIZE | low;
    }

    private static int high(long word) {
        return (int) (word >>> Integer.SIZE);
    }

    private void makeRoom(long bytes) {
        if (text.length - textUsed < bytes) {
            text = Arrays.copyOf(text, Math.toIntExact(textUsed + textUsed / 4 + bytes));
        }
    }

    private long keep(byte[] bytes, int length) {
        makeRoom(length);
        System.arraycopy(bytes, 0, text, textUsed, length);
        textUsed += length;
        return join(textUsed - length, length);
    }

    /**
     * Stores the rows {@code from} to {@code end} of {@code column} in the span's column {@code place},
     * beginning at the first row that is not {@link #filled}.
     */
    void put(int place, Column column, int from, int end) {
        makeRoom(textOwed);
        int before = textUsed;
        textUsed = column.put(words, kinds.length, text, textUsed, place, filled, from, end);
        textOwed -= textUsed - before;
    }

    /** Sorts the rows, sends them in blocks of about {@code mostWeight} bytes, and forgets them. */
    void drain(boolean oneKey, int mostWeight, Receiver receiver) throws IOException {
        if (rows == 0) {
            return;
        }
        if (kinds.length > 0 && filled != rows) {
            throw new IllegalStateException(filled + " of a span's " + rows + " rows have their columns");
        }
        if (entries.length < rows * SORTING) {
            entries = new long[words.length / stride * SORTING];
        }
        int start = Parcel.START + layout.length;
        int room = start + Math.max(mostWeight, heaviest) + stride * MOST_COLUMN_BYTES + Parcel.CHECKSUM;
        if (record.length < room) {
            record = new byte[room];
            System.arraycopy(layout, 0, record, Parcel.START, layout.length);
        }
        Kernel.check(Kernel.sort(words, rows, kinds.length, text, entries));
        for (int sent = 0; sent < rows;) {
            int first = (int) entries[sent * ENTRY + 1] * stride;
            long packed = Kernel.check(
                Kernel.pack(words, rows, kinds, text, entries, sent, oneKey, mostWeight, record, start));
            receiver.take(text, high(words[first + KEY]), (int) words[first + KEY], high(words[first + HASH]),
                record, start + (int) packed);
            sent += high(packed);
        }
        rows = 0;
        filled = 0;
        textUsed = 0;
        heaviest = 0;
    }
}
