package ballast.task.attempts;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.UUID;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Makes the attempts of one feeder choose alike, through files in the statement's scratch folder.
 *
 * <p>Before it reports success, an attempt renames a folder with its choices to one fixed name. That is
 * atomic on HDFS and on a local disk, and the folder of a second attempt only ends up inside the first.
 * So the first choices stand for good, whoever is killed and when, and every later attempt follows them.
 */
public final class Agreement {
    private static final int BUFFER = 64 << 10;

    /**
     * The file of choices that was published before this attempt began, or null. Its name is their digest.
     */
    public final FileStatus earlier;
    private final FileSystem files;
    private final Path settled;
    private final Path drafted;
    private DataOutputStream draft;

    /** {@code folder} is for the attempts of one feeder alone. */
    public Agreement(FileSystem files, Path folder) throws IOException {
        this.files = files;
        settled = new Path(folder, "settled");
        drafted = new Path(folder, "draft_" + UUID.randomUUID() + "/choices");
        earlier = standing();
    }

    private FileStatus standing() throws IOException {
        try {
            return Arrays.stream(files.listStatus(settled)).filter(FileStatus::isFile).findFirst()
                .orElse(null);
        } catch (FileNotFoundException e) {
            return null;
        }
    }

    /**
     * The stream to which this attempt writes its choices, if {@link #earlier} is null. An attempt that never
     * calls this leaves no file.
     */
    public DataOutputStream draft() throws IOException {
        if (draft == null) {
            draft = new DataOutputStream(new BufferedOutputStream(files.create(drafted), BUFFER));
        }
        return draft;
    }

    /**
     * Publishes the draft, if {@link #earlier} is null. Throws if another attempt has meanwhile published
     * choices with another digest. If it throws, this attempt must commit nothing.
     */
    public void publish(String digest) throws IOException {
        if (draft != null) {
            draft.close();
            if (files.rename(drafted, new Path(drafted.getParent(), digest))) {
                files.rename(drafted.getParent(), settled);
            }
        }
        FileStatus winner = standing();
        if (winner == null && draft != null) {
            throw new IOException("Ballast could not rename " + drafted);
        }
        if (winner != null && !winner.getPath().getName().equals(digest)) {
            throw Attempt.giveWay(new IOException("Ballast ended this attempt, because another attempt of "
                + "the task had divided its rows otherwise. The next attempt will do as that one did"));
        }
    }

    public void abandon() {
        IOUtils.closeStream(draft);
    }
}
