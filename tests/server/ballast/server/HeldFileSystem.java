package ballast.server;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * Holds up Ballast's trial compilation while the log folder has a file "hold", and shows that it does
 * by a file "held".
 */
public final class HeldFileSystem extends ForklessFileSystem {
    private static final File LOG = new File(System.getProperty("hive.log.dir"));

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        if (Arrays.stream(new Throwable().getStackTrace())
            .anyMatch(at -> at.getClassName().endsWith(".Trial"))) {
            while (new File(LOG, "hold").exists()) {
                FileUtils.touch(new File(LOG, "held"));
                LockSupport.parkNanos(20_000_000);
            }
        }
        return super.getFileStatus(path);
    }
}
