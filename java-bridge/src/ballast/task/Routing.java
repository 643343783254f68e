package ballast.task;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * The frozen table from cell to reducer. It travels to tasks inside the plan. A row's reducer is a
 * pure function of its bytes, so a task that is run again sends each row where it went before.
 *
 * <p>Partitions are known by a hash of their key. A collision would cost balance but no row:
 * whichever entry a cell finds, all of its rows find the same one.
 */
public final class Routing {
    /** {@link #reducer} returns this for a key that must be {@linkplain #fold folded} first. */
    public static final int UNFOLDED = -1;

    private static final int SHARE_BITS = 16;
    private static final int SHARE_UNITS = 1 << SHARE_BITS;

    private final KeyColumn[] columns;
    private final KeyColumn bucket;
    private final int anyValue;
    private final int reducers;
    /** These three are an open hash table, at most half full. A free slot has no targets. */
    private final long[] partitions;
    private final int[][] targets;
    private final int[][] bounds;

    private Routing(Builder builder) {
        columns = builder.columns;
        bucket = builder.bucket;
        anyValue = builder.anyValue;
        reducers = builder.reducers;
        partitions = new long[4 * Integer.highestOneBit(builder.entries.size() | 1)];
        targets = new int[partitions.length][];
        bounds = new int[partitions.length][];
        for (Map.Entry<Long, int[][]> entry : builder.entries.entrySet()) {
            int slot = slot(entry.getKey());
            partitions[slot] = entry.getKey();
            targets[slot] = entry.getValue()[0];
            bounds[slot] = entry.getValue()[1];
        }
    }

    /** The partition's slot, or the free one that it would take. */
    private int slot(long partition) {
        int slot = (int) partition & (partitions.length - 1);
        while (targets[slot] != null && partitions[slot] != partition) {
            slot = (slot + 1) & (partitions.length - 1);
        }
        return slot;
    }

    /** For a single row. A caller with many keeps one {@link RowHash}, and allocates nothing. */
    public int reducer(byte[] key, int keyLength, byte[] value, int valueLength) {
        return reducer(key, keyLength, value, valueLength, new RowHash());
    }

    public int reducer(byte[] key, int keyLength, byte[] value, int valueLength, RowHash rows) {
        long listed = 0;
        long cell = 0;
        int at = 0;
        for (int i = 0; i < columns.length; i++) {
            int end = columns[i].end(key, at);
            if (!columns[i].isFolded(key, at, end)) {
                return UNFOLDED;
            }
            long hash = KeyColumn.hash(0, key, at, end);
            cell = cell * KeyColumn.STEP + hash;
            listed = (anyValue >> i & 1) == 0 ? listed * KeyColumn.STEP + hash : listed;
            at = end;
        }
        int slot = slot(listed);
        int[] found = targets[slot];
        if (bucket != null) {
            int end = bucket.end(key, at);
            int number = bucket.number(key, at, end);
            if (found != null && number >= 0 && number < found.length) {
                return found[number];
            }
            cell = KeyColumn.hash(cell, key, at, end);
        } else if (found != null && found.length == 1) {
            return found[0];
        } else if (found != null) {
            long seed = at == keyLength ? cell : KeyColumn.hash(cell, key, at, keyLength);
            return found[piece(bounds[slot], rows.of(seed, value, valueLength))];
        }
        return (int) ((cell >>> 1) % reducers);
    }

    /** A binary search with no branch on the hash, which the processor would guess wrong half the time. */
    private static int piece(int[] ends, long hash) {
        int point = (int) (hash >>> (Long.SIZE - SHARE_BITS));
        int first = 0;
        for (int left = ends.length; left > 1; left -= left / 2) {
            int passed = (ends[first + left / 2 - 1] - point - 1) >> (Integer.SIZE - 1);
            first += left / 2 & passed;
        }
        return first;
    }

    /**
     * Keys that differ but share a folder become one key. They must: the writer closes a file when
     * the key changes and cannot open it again, and two writers of one bucket overwrite each other.
     */
    public byte[] fold(byte[] key, int keyLength) {
        ByteArrayOutputStream folded = new ByteArrayOutputStream(keyLength);
        int at = 0;
        for (KeyColumn column : columns) {
            int end = column.end(key, at);
            byte[] value = column.fold(key, at, end);
            folded.write(value, 0, value.length);
            at = end;
        }
        folded.write(key, at, keyLength - at);
        return folded.toByteArray();
    }

    /** Checks each entry, so that no table can give a bucket two writers or a row none. */
    public static final class Builder {
        private final KeyColumn[] columns;
        private final KeyColumn bucket;
        private final int anyValue;
        private final int reducers;
        private final Map<Long, int[][]> entries = new TreeMap<>();

        /**
         * @param bucket   the column after the partition keys, or null if the table has no buckets
         * @param anyValue a mask of the keys that the look-up ignores
         */
        public Builder(KeyColumn[] columns, KeyColumn bucket, int anyValue, int reducers) {
            require(reducers > 0, "no reducers");
            this.columns = columns;
            this.bucket = bucket;
            this.anyValue = anyValue;
            this.reducers = reducers;
        }

        /**
         * @param values  each key, encoded
         * @param targets a reducer for each bucket, or for each share
         * @param shares  of 65,536; empty for buckets
         */
        public void add(byte[][] values, int[] targets, int[] shares) {
            require(Arrays.stream(targets).allMatch(r -> r >= 0 && r < reducers), "a stray reducer");
            require(Arrays.stream(shares).allMatch(share -> share > 0), "an empty share");
            require(bucket != null ? shares.length == 0 : shares.length == targets.length
                && Arrays.stream(shares).asLongStream().sum() == SHARE_UNITS, "wrong shares");
            int[] ends = shares.clone();
            for (int i = 1; i < ends.length; i++) {
                ends[i] += ends[i - 1];
            }
            long listed = 0;
            for (int i = 0; i < columns.length; i++) {
                if ((anyValue >> i & 1) == 0) {
                    byte[] folded = columns[i].fold(values[i], 0, values[i].length);
                    listed = KeyColumn.hash(listed, folded, 0, folded.length);
                }
            }
            entries.putIfAbsent(listed, new int[][] {targets.clone(), ends});
        }

        public Routing build() {
            return new Routing(this);
        }

        private static void require(boolean sound, String fault) {
            if (!sound) {
                throw new IllegalArgumentException("the routing has " + fault);
            }
        }
    }
}
