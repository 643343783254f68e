package ballast.task.routing;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/**
 * An earlier attempt's {@link Journal}, as an open hash table of 16 bytes a row. Identical rows that
 * went to one reducer share a slot, which counts them.
 */
final class Precedent {
    static final int NOT_MOVED = -1;
    private static final int REDUCER_BITS = 13;
    private static final int ONE_ROW = 1 << REDUCER_BITS;

    private final long[] hashes;
    /**
     * Each has the reducer's number plus one in its low bits, and a count of rows above. 0 is a free slot.
     */
    private final int[] entries;

    Precedent(FileSystem files, FileStatus journal) throws IOException {
        int rows = Math.toIntExact(journal.getLen() / Journal.ENTRY_BYTES);
        hashes = new long[rows + rows / 3 + 1];
        entries = new int[hashes.length];
        try (DataInputStream in =
            new DataInputStream(new BufferedInputStream(files.open(journal.getPath())))) {
            for (int row = 0; row < rows; row++) {
                add(in.readLong(), in.readShort());
            }
        }
    }

    private int first(long hash) {
        return (int) ((hash >>> 1) % hashes.length);
    }

    private static int reducer(int entry) {
        return entry % ONE_ROW - 1;
    }

    private void add(long hash, int reducer) {
        int slot = first(hash);
        while (entries[slot] != 0 && (hashes[slot] != hash || reducer(entries[slot]) != reducer
            || entries[slot] > Integer.MAX_VALUE - ONE_ROW)) {
            slot = (slot + 1) % hashes.length;
        }
        hashes[slot] = hash;
        entries[slot] = Math.max(entries[slot], reducer + 1) + ONE_ROW;
    }

    /**
     * The reducer to which the earlier attempt moved a row with this hash, or {@link #NOT_MOVED}. Each call
     * uses up one row of the journal.
     */
    int take(long hash) {
        for (int slot = first(hash); entries[slot] != 0; slot = (slot + 1) % hashes.length) {
            if (hashes[slot] == hash && entries[slot] > ONE_ROW) {
                entries[slot] -= ONE_ROW;
                return reducer(entries[slot]);
            }
        }
        return NOT_MOVED;
    }
}
