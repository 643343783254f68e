package ballast.task.routing;

import ballast.task.attempts.Agreement;
import ballast.task.attempts.Attempt;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BinaryComparable;

/**
 * Makes it safe to cut a feeder's rows by their position. A second attempt of the feeder may meet
 * them in another order, after some reducers have finished with what the first sent. So each attempt
 * writes down the rows that it moves away from the feeder's own reducer, and a later one moves the
 * same rows, whatever their position.
 *
 * <p>A journal has a hash and a reducer for each row. It is published as an {@link Agreement}, under a
 * digest that does not depend on the order of the rows.
 */
public final class Journal {
    static final int ENTRY_BYTES = Long.BYTES + Short.BYTES;

    /** What an earlier attempt did, or null. */
    final Precedent precedent;
    private final Agreement agreement;
    private final CRC32 check = new CRC32();
    private long rows;
    private long digest;

    /** {@code folder} is for the attempts of one feeder alone. */
    public Journal(FileSystem files, Path folder) throws IOException {
        agreement = new Agreement(files, folder);
        precedent = agreement.earlier == null ? null : new Precedent(files, agreement.earlier);
    }

    static long hash(BinaryComparable key, BinaryComparable value) {
        return KeyColumn.hash(KeyColumn.hash(0, key.getBytes(), 0, key.getLength()), value.getBytes(), 0,
            value.getLength());
    }

    long rows() {
        return rows;
    }

    /**
     * Records that a row was moved to {@code reducer}. The digest also takes in a CRC of the row, so that two
     * rows with the same hash cannot change places unnoticed.
     */
    void add(BinaryComparable key, BinaryComparable value, int reducer) throws IOException {
        long hash = hash(key, value);
        if (precedent == null) {
            agreement.draft().writeLong(hash);
            agreement.draft().writeShort(reducer);
        }
        check.reset();
        check.update(value.getBytes(), 0, value.getLength());
        long mixed = (hash * KeyColumn.STEP + (check.getValue() << Short.SIZE | reducer)) * KeyColumn.STEP;
        digest += (mixed ^ mixed >>> Integer.SIZE) * KeyColumn.STEP;
        rows++;
    }

    /**
     * Publishes the journal, or checks that this attempt moved the same rows as the earlier one.
     *
     * <p>An attempt that moved no row publishes nothing: given the same rows, no other attempt moves one. The
     * check is skipped after a restart of the application master. A feeder may then have other input, but no
     * reducer keeps anything of the old attempts.
     */
    void publish() throws IOException {
        String name = Long.toHexString(digest) + "-" + rows;
        if (precedent == null) {
            agreement.publish(name);
        } else if (!agreement.earlier.getPath().getName().equals(name) && Attempt.restarts() == 0) {
            throw new IOException("the task's input has changed since its first attempt");
        }
    }

    void abandon() {
        agreement.abandon();
    }
}
