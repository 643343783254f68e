package ballast.server;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Holds up Ballast's trial compilation while the log folder has a file "hold", and shows that it does
 * by a file "held". The session must not cache file systems.
 */
public final class HeldFileSystem extends ForklessFileSystem {
    private static final File LOG = new File(System.getProperty("hive.log.dir"));

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
        if (Arrays.stream(new Throwable().getStackTrace())
            .anyMatch(at -> at.getClassName().endsWith(".Trial"))) {
            while (new File(LOG, "hold").exists()) {
                FileUtils.touch(new File(LOG, "held"));
                LockSupport.parkNanos(20_000_000);
            }
        }
        super.initialize(name, conf);
    }
}
