package ballast.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Strikes the last of four writers as it opens a partition's file, once for each time that a test
 * writes the log folder's "fault". That file's first line is "stall", "fail", or "rerun" with a
 * source file on the next line.
 */
public final class FaultyFileSystem extends ForklessFileSystem {
    private static final File LOG = new File(System.getProperty("hive.log.dir"));

    @Override
    public FSDataOutputStream create(Path path, FsPermission permission, boolean overwrite, int bufferSize,
                                     short replication, long blockSize, Progressable progress)
        throws IOException {
        File struck = new File(LOG, "struck");
        if (path.getParent().getName().startsWith("k=") && path.getName().contains("000003_")
            && new File(LOG, "fault").renameTo(struck)) {
            strike(Files.readAllLines(struck.toPath()));
        }
        return super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
    }

    private static void strike(List<String> fault) throws IOException {
        if (fault.get(0).equals("rerun")) {
            List<String> rows = Files.readAllLines(Paths.get(fault.get(1)));
            Collections.reverse(rows);
            Files.write(Paths.get(fault.get(1)), rows);
            // With the mappers' output lost, Tez must run them again.
            FileUtils.listFiles(new File(LOG.getParentFile(), "tmp"), new String[] {"out"}, true)
                .forEach(File::delete);
        }
        try {
            if (fault.get(0).equals("stall")) {
                Thread.sleep(120_000);
                Files.createFile(new File(LOG, "outwaited").toPath());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw new IOException("the test's fault");
    }
}
