package ballast.task.blocks;

import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.io.WritableComparator;

/** One input of a {@link Merge}: rows in the order of their keys, which are taken from the front. */
abstract class Run implements Comparable<Run> {
    /** The next row's key is in this array, at {@link #keyStart}. */
    byte[] keys;
    int keyStart;
    int keyLength;
    /** Of two runs with equal keys, the one that came first goes first. */
    long arrival;

    /** How many rows may be taken at once, all of one key. 0 at the end. */
    abstract int ready();

    /**
     * Takes {@code count} rows, and writes their values after the last row of the batch. The caller writes
     * their keys, and raises the batch's size.
     */
    abstract void take(int count, VectorizedRowBatch batch) throws IOException;

    /** The bytes that it holds. */
    abstract int memory();

    void close() throws IOException {
    }

    final int compareKey(byte[] key, int start, int length) {
        return WritableComparator.compareBytes(keys, keyStart, keyLength, key, start, length);
    }

    @Override
    public final int compareTo(Run other) {
        int order = compareKey(other.keys, other.keyStart, other.keyLength);
        return order != 0 ? order : Long.compare(arrival, other.arrival);
    }
}
