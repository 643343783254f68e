package ballast.task;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.IOUtils;

/**
 * Makes it safe to cut a feeder's rows by their position. A second attempt of the feeder may meet
 * them in another order, after some reducers have finished with what the first sent. So each attempt
 * writes down the rows that it moves away from the feeder's own reducer, and a later one moves the
 * same rows, whatever their position.
 *
 * <p>A journal is a file in the statement's scratch folder, with a hash and a reducer for each row.
 * Its name begins with a digest that does not depend on the order of the rows. An attempt publishes
 * its journal before it reports success, then looks at the others, and fails if one differs. Of two
 * attempts that disagree at most one succeeds, even where a rename is not atomic.
 */
public final class Journal {
    static final int ENTRY_BYTES = Long.BYTES + Short.BYTES;
    private static final String DRAFT = "draft";
    private static final int BUFFER = 64 << 10;

    /** What an earlier attempt did, or null. */
    final Precedent precedent;
    private final FileSystem files;
    private final Path folder;
    private final String attempt = UUID.randomUUID().toString();
    private final CRC32 check = new CRC32();
    private DataOutputStream draft;
    private long rows;
    private long digest;

    /** {@code folder} is for the attempts of one feeder alone. */
    public Journal(FileSystem files, Path folder) throws IOException {
        this.files = files;
        this.folder = folder;
        List<FileStatus> earlier = published();
        precedent = earlier.isEmpty() ? null : new Precedent(files, earlier.get(0));
    }

    private List<FileStatus> published() throws IOException {
        try {
            return Arrays.stream(files.listStatus(folder))
                .filter(file -> !file.getPath().getName().startsWith(DRAFT)).collect(Collectors.toList());
        } catch (FileNotFoundException e) {
            return Arrays.asList();
        }
    }

    private Path named(String start) {
        return new Path(folder, start + "_" + attempt);
    }

    static long hash(BinaryComparable key, BinaryComparable value) {
        return KeyColumn.hash(KeyColumn.hash(0, key.getBytes(), 0, key.getLength()), value.getBytes(), 0,
            value.getLength());
    }

    long rows() {
        return rows;
    }

    /** The digest has a second hash of the row, so that two rows with one hash cannot swap unseen. */
    void add(BinaryComparable key, BinaryComparable value, int reducer) throws IOException {
        if (draft == null) {
            draft = new DataOutputStream(new BufferedOutputStream(files.create(named(DRAFT)), BUFFER));
        }
        long hash = hash(key, value);
        draft.writeLong(hash);
        draft.writeShort(reducer);
        check.reset();
        check.update(value.getBytes(), 0, value.getLength());
        long mixed = (hash * KeyColumn.STEP + (check.getValue() << Short.SIZE | reducer)) * KeyColumn.STEP;
        digest += (mixed ^ mixed >>> Integer.SIZE) * KeyColumn.STEP;
        rows++;
    }

    private boolean agrees(String name) throws IOException {
        return published().stream().allMatch(file -> file.getPath().getName().startsWith(name + "_"));
    }

    /** An attempt that moved no row leaves nothing: with the same rows, no other moves one. */
    void publish() throws IOException {
        String name = Long.toHexString(digest) + "-" + rows;
        if (draft != null) {
            draft.close();
            if (agrees(name) && !files.rename(named(DRAFT), named(name))) {
                throw new IOException("Ballast could not rename " + named(DRAFT));
            }
        }
        if (!agrees(name) || draft != null && !files.exists(named(name))) {
            files.delete(named(name), false);
            throw new IOException("Ballast failed this attempt, because another attempt of the task sent "
                + "other rows to the reducers. The next attempt will follow that one");
        }
    }

    void abandon() {
        IOUtils.closeStream(draft);
    }
}
