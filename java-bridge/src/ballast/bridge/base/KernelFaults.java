package ballast.bridge.base;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * Remembers whether a worker has lately been unable to load the kernel. Without the kernel, blocks only cost
 * time.
 */
public final class KernelFaults {
    public static final String LINE = "Ballast: a worker could not load Ballast's C library, so Hive's own "
        + "operators did its work. The moves blocks and statistics are left out for an hour. Workers need "
        + "x86-64 Linux, and a java.io.tmpdir from which programs may run; the task's log has the cause.";

    private static final Duration REMEMBERED = Duration.ofHours(1);
    private static final AtomicReference<Instant> UNTIL = new AtomicReference<>(Instant.MIN);

    private KernelFaults() {
    }

    public static boolean isRecent() {
        return Instant.now().isBefore(UNTIL.get());
    }

    /** Looks for the folder that such a worker makes. Returns true if it is there, and no fault was known. */
    public static boolean notice(Path folder, Configuration conf) throws IOException {
        Instant now = Instant.now();
        return folder.getFileSystem(conf).exists(folder)
            && !now.isBefore(UNTIL.getAndSet(now.plus(REMEMBERED)));
    }
}
