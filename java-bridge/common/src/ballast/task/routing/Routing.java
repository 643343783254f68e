package ballast.task.routing;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The frozen table from cell to reducer, or to the {@link Pieces} of a spread partition. It travels
 * to tasks inside the plan.
 *
 * <p>Partitions are known by a hash of their key. A collision would cost balance but no row:
 * whichever entry a cell finds, all of its rows find the same one.
 */
public final class Routing {
    /** {@link #find} returns this for a key that must be {@linkplain #fold folded} first. */
    static final int UNFOLDED = -1;

    final int reducers;
    final Pieces[] spread;
    private final KeyColumn[] columns;
    private final KeyColumn bucket;
    private final int anyValue;
    /** An open hash table from a partition's hash to its targets, at most half full. A free slot has null. */
    private final long[] partitions;
    private final int[][] targets;

    private Routing(Builder builder) {
        columns = builder.columns;
        bucket = builder.bucket;
        anyValue = builder.anyValue;
        reducers = builder.reducers;
        spread = builder.spread.toArray(new Pieces[0]);
        partitions = new long[4 * Integer.highestOneBit(builder.entries.size() | 1)];
        targets = new int[partitions.length][];
        for (Map.Entry<Long, int[]> entry : builder.entries.entrySet()) {
            int slot = slot(entry.getKey());
            partitions[slot] = entry.getKey();
            targets[slot] = entry.getValue();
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

    /**
     * The key's reducer, which is chosen by hash if the key is not listed. For a spread partition, it returns
     * {@link #reducers} plus its index in {@link #spread}.
     */
    int find(byte[] key) {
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
        int[] found = targets[slot(listed)];
        if (bucket != null) {
            int end = bucket.end(key, at);
            int number = bucket.number(key, at, end);
            if (found != null && number >= 0 && number < found.length) {
                return found[number];
            }
            cell = KeyColumn.hash(cell, key, at, end);
        } else if (found != null) {
            return found[0];
        }
        return (int) ((cell >>> 1) % reducers);
    }

    /**
     * Keys that differ but share a folder become one key. They must: the writer closes a file when
     * the key changes and cannot open it again, and two writers of one bucket overwrite each other.
     */
    byte[] fold(byte[] key, int keyLength) {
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

    static void require(boolean sound, String fault) {
        if (!sound) {
            throw new IllegalArgumentException("the routing has " + fault);
        }
    }

    /** Checks each entry, so that no table can give a bucket two writers or a row none. */
    public static final class Builder {
        private final KeyColumn[] columns;
        private final KeyColumn bucket;
        private final int anyValue;
        private final int reducers;
        private final Map<Long, int[]> entries = new TreeMap<>();
        private final List<Pieces> spread = new ArrayList<>();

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
         * Lists a partition. {@code values} has its encoded keys, and {@code targets} each cell's reducer.
         */
        public void add(byte[][] values, int[] targets) {
            require(bucket != null || targets.length == 1, "a partition without its one reducer");
            checkReducers(targets);
            put(values, targets.clone());
        }

        public void add(byte[][] values, Pieces pieces) {
            require(bucket == null, "a bucket with several writers");
            checkReducers(pieces.reducers);
            put(values, new int[] {reducers + spread.size()});
            spread.add(pieces);
        }

        private void checkReducers(int[] targets) {
            require(Arrays.stream(targets).allMatch(r -> r >= 0 && r < reducers), "a stray reducer");
        }

        private void put(byte[][] values, int[] targets) {
            long listed = 0;
            for (int i = 0; i < columns.length; i++) {
                if ((anyValue >> i & 1) == 0) {
                    byte[] folded = columns[i].fold(values[i], 0, values[i].length);
                    listed = KeyColumn.hash(listed, folded, 0, folded.length);
                }
            }
            entries.putIfAbsent(listed, targets);
        }

        public Routing build() {
            return new Routing(this);
        }
    }
}
