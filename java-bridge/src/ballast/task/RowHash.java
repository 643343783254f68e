package ballast.task;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Hashes a row's bytes eight at a time. Hive's Murmur3 and the JDK's CRC are both much slower on a
 * short row. Each task has its own, which keeps a view of the array that Hive fills again for each
 * row, so as to allocate nothing.
 */
public final class RowHash {
    private static final int TURN = 29;

    private ByteBuffer view = ByteBuffer.allocate(0);

    /** The high bits are the best mixed. */
    long of(long seed, byte[] row, int length) {
        if (row != view.array()) {
            view = ByteBuffer.wrap(row).order(ByteOrder.LITTLE_ENDIAN);
        }
        long hash = mix(seed, length);
        if (length < Long.BYTES) {
            for (int at = 0; at < length; at++) {
                hash = mix(hash, row[at]);
            }
        } else {
            int last = length - Long.BYTES;
            for (int at = 0; at < last; at += Long.BYTES) {
                hash = mix(hash, view.getLong(at));
            }
            hash = mix(hash, view.getLong(last));
        }
        return stir(stir(hash));
    }

    private static long stir(long hash) {
        return (hash ^ hash >>> Integer.SIZE) * KeyColumn.STEP;
    }

    private static long mix(long hash, long word) {
        return Long.rotateLeft((hash ^ word) * KeyColumn.STEP, TURN);
    }
}
