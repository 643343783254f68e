package ballast.task;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Makes the attempts of one feeder choose alike, through files in the statement's scratch folder.
 *
 * <p>An attempt publishes its choices before it reports success, under a name that begins with their
 * digest. It then looks at the others, and fails if one differs. So of two attempts that disagree at
 * most one succeeds, even where a rename is not atomic. A later attempt starts from what it finds.
 */
final class Agreement {
    private static final String DRAFT = "draft";
    private static final int BUFFER = 64 << 10;

    private final FileSystem files;
    private final Path folder;
    private final String attempt = UUID.randomUUID().toString();
    private DataOutputStream draft;

    /** {@code folder} is for the attempts of one feeder alone. */
    Agreement(FileSystem files, Path folder) {
        this.files = files;
        this.folder = folder;
    }

    /** The file of an earlier attempt, or null. */
    FileStatus earlier() throws IOException {
        return published().stream().findFirst().orElse(null);
    }

    /** Where this attempt writes its choices. If it never asks, it leaves no file. */
    DataOutputStream draft() throws IOException {
        if (draft == null) {
            draft = new DataOutputStream(new BufferedOutputStream(files.create(named(DRAFT)), BUFFER));
        }
        return draft;
    }

    /** If it throws, the attempt must fail. */
    void publish(String digest) throws IOException {
        boolean agreed = false;
        try {
            if (draft != null) {
                draft.close();
                if (agrees(digest) && !files.rename(named(DRAFT), named(digest))) {
                    throw new IOException("Ballast could not rename " + named(DRAFT));
                }
            }
            agreed = agrees(digest) && (draft == null || files.exists(named(digest)));
        } finally {
            if (!agreed) {
                files.delete(named(digest), false);
            }
        }
        if (!agreed) {
            throw new IOException("Ballast failed this attempt, because another attempt of the task sent "
                + "other rows to the reducers. The next attempt will try to do as that one did");
        }
    }

    void abandon() {
        IOUtils.closeStream(draft);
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

    private boolean agrees(String digest) throws IOException {
        return published().stream().allMatch(file -> file.getPath().getName().startsWith(digest + "_"));
    }
}
