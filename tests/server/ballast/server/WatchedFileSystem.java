package ballast.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** Notes, in the log folder's "opened", as whom Ballast's thread opens each file. */
public final class WatchedFileSystem extends ForklessFileSystem {
    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        if (Thread.currentThread().getName().equals("ballast")) {
            Files.write(Paths.get(System.getProperty("hive.log.dir"), "opened"),
                Collections.singleton(UserGroupInformation.getCurrentUser().getShortUserName()),
                StandardOpenOption.APPEND);
        }
        return super.open(path, bufferSize);
    }
}
