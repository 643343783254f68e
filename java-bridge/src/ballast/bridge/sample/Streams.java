package ballast.bridge.sample;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/**
 * Owns every open file of a sample, and charges each read to the budget. Readers get views that
 * hold nothing open, so none can leak a file, and coming back to a file seldom opens it again.
 */
final class Streams implements Closeable {
    private static final int MAX_OPEN = 32;
    private static final int MAX_OPEN_OF_HELPER = 2;

    private final Budget budget;
    private final Thread owner = Thread.currentThread();
    private final Map<Thread, Map<Path, FSDataInputStream>> byThread = new ConcurrentHashMap<>();

    Streams(Budget budget) {
        this.budget = budget;
    }

    /** Returns {@code real} with its files opened as views. It needs no closing. */
    FileSystem meter(FileSystem real) {
        return new FilterFileSystem(real) {
            @Override
            public FSDataInputStream open(Path path, int bufferSize) {
                return new FSDataInputStream(new View(real, path));
            }
        };
    }

    private FSDataInputStream stream(FileSystem fs, Path path) throws IOException {
        Map<Path, FSDataInputStream> open =
            byThread.computeIfAbsent(Thread.currentThread(), thread -> new LinkedHashMap<>(MAX_OPEN, 0.75f,
                true));
        FSDataInputStream stream = open.get(path);
        if (stream == null) {
            if (open.size() == (Thread.currentThread() == owner ? MAX_OPEN : MAX_OPEN_OF_HELPER)) {
                Iterator<FSDataInputStream> eldest = open.values().iterator();
                IOUtils.closeStream(eldest.next());
                eldest.remove();
            }
            stream = fs.open(path);
            open.put(path, stream);
        }
        return stream;
    }

    @Override
    public void close() {
        byThread.values().forEach(open -> open.values().forEach(IOUtils::closeStream));
    }

    private final class View extends FSInputStream {
        private final FileSystem fs;
        private final Path path;
        private long position;

        View(FileSystem fs, Path path) {
            this.fs = fs;
            this.path = path;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            budget.beforeRead(length);
            FSDataInputStream stream = stream(fs, path);
            if (stream.getPos() != position) {
                stream.seek(position);
            }
            int count = stream.read(buffer, offset, length);
            if (count > 0) {
                position += count;
                budget.afterRead(count);
            }
            return count;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public void seek(long target) {
            position = target;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean seekToNewSource(long target) {
            return false;
        }
    }
}
