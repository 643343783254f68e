package ballast.suite;

import ballast.sandbox.ForklessFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** Notes, in the log folder's "opened", as whom Ballast's thread opens each file. */
public final class WatchedFileSystem extends ForklessFileSystem {
    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        if (Thread.currentThread().getName().equals("ballast")) {
            Files.writeString(java.nio.file.Path.of(System.getProperty("hive.log.dir"), "opened"),
                UserGroupInformation.getCurrentUser().getShortUserName() + "\n", StandardOpenOption.APPEND);
        }
        return super.open(path, bufferSize);
    }
}
