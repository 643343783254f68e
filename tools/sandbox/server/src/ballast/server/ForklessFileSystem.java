package ballast.server;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The local file system, less the costs that no cluster has. Without its native library, Hadoop
 * forks a process to read or set a file's permissions, and keeps a checksum file beside each file.
 */
public class ForklessFileSystem extends LocalFileSystem {
    public ForklessFileSystem() {
        super(new Raw());
        setWriteChecksum(false);
        setVerifyChecksum(false);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return getRawFileSystem().open(path, bufferSize);
    }

    /** Hive counts on HDFS's refusal to rename a file over another. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return !pathToFile(to).isFile() && super.rename(from, to);
    }

    private static final class Raw extends RawLocalFileSystem {
        private static final String USER = System.getProperty("user.name");

        @Override
        public void setPermission(Path path, FsPermission permission) throws IOException {
            Files.setAttribute(pathToFile(path).toPath(), "unix:mode", (int) permission.toShort());
        }

        @Override
        public FileStatus getFileStatus(Path path) throws IOException {
            Map<String, Object> stat;
            try {
                stat = Files.readAttributes(pathToFile(path).toPath(),
                    "unix:mode,size,isDirectory,lastModifiedTime");
            } catch (FileSystemException e) {
                throw new FileNotFoundException("File " + path + " does not exist");
            }
            long modified = ((FileTime) stat.get("lastModifiedTime")).toMillis();
            return new FileStatus((Long) stat.get("size"), (Boolean) stat.get("isDirectory"), 1,
                getDefaultBlockSize(path), modified, modified,
                new FsPermission((short) ((Integer) stat.get("mode") & 01777)), USER, USER,
                makeQualified(new Path(pathToFile(path).getPath())));
        }
    }
}
