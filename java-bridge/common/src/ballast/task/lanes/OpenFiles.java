package ballast.task.lanes;

import ballast.task.writers.Buffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Keeps the open files of a feeder's lanes within their memory. ORC and Parquet check their memory only every
 * few thousand rows, however long those are, and each file checks only its own. This class checks all the
 * files after every {@link #step} bytes, and has the fullest write its rows out until they fit.
 */
final class OpenFiles {
    private static final int STEPS = 16;

    /** The bytes of rows between two looks. */
    final long step;
    private final long mostBytes;
    /** By lane; null for one that has no file yet. */
    private final List<Buffer> buffers = new ArrayList<>();
    private long unseen;

    OpenFiles(long mostBytes) {
        this.mostBytes = mostBytes;
        step = mostBytes / STEPS;
    }

    /** Records that {@code bytes} were written. The sink's last row must have been of this lane. */
    void wrote(int lane, FileSinkOperator sink, long bytes) throws HiveException {
        try {
            while (buffers.size() <= lane) {
                buffers.add(null);
            }
            if (buffers.get(lane) == null) {
                buffers.set(lane, Buffer.ofLastRow(sink));
            }
            unseen += bytes;
            if (unseen > step) {
                unseen = 0;
                fit();
            }
        } catch (ReflectiveOperationException e) {
            throw new HiveException(e);
        }
    }

    private void fit() throws ReflectiveOperationException {
        long[] sizes = new long[buffers.size()];
        long total = 0;
        for (int lane = 0; lane < sizes.length; lane++) {
            sizes[lane] = buffers.get(lane) == null ? 0 : buffers.get(lane).bytes();
            total += sizes[lane];
        }
        while (total > mostBytes) {
            int fullest = 0;
            for (int lane = 1; lane < sizes.length; lane++) {
                fullest = sizes[lane] > sizes[fullest] ? lane : fullest;
            }
            buffers.get(fullest).writeOut();
            total -= sizes[fullest];
            sizes[fullest] = 0;
        }
    }
}
