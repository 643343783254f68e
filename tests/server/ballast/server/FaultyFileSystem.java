package ballast.server;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.tez.TezContext;
import org.apache.hadoop.util.Progressable;
import org.apache.tez.runtime.api.ProcessorContext;

/**
 * Strikes a writer as it opens a partition's file, once for each time that a test writes one of two
 * files in the log folder.
 *
 * <p>"fault" strikes the last of four writers. Its first line is "stall", "fail", or "rerun" with a
 * source file on the next line.
 *
 * <p>"rerun" strikes the first writer of any number, and holds it until all the others have finished,
 * which needs {@link AttemptWatcher}. Its lines are the source files to turn round, if any.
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
        if (path.toString().contains("/k=") && MapredContext.get() instanceof TezContext
            && new File(LOG, "rerun").renameTo(struck)) {
            awaitOtherWriters(((TezContext) MapredContext.get()).getTezProcessorContext());
            loseOutputs(Files.readAllLines(struck.toPath()));
            throw new IOException("the test's fault");
        }
        return super.create(path, permission, overwrite, bufferSize, replication, blockSize, progress);
    }

    /** Gives up after a minute, as another writer may fail for good. */
    private static void awaitOtherWriters(ProcessorContext task) throws IOException {
        try {
            for (int tries = 0; tries < 3000
                && AttemptWatcher.succeeded(task.getTaskVertexIndex()) < task.getVertexParallelism() - 1;
                 tries++) {
                Thread.sleep(20);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** With the feeders' output lost, Tez must run them again. */
    private static void loseOutputs(List<String> filesToReverse) throws IOException {
        for (String file : filesToReverse) {
            List<String> rows = Files.readAllLines(Paths.get(file));
            Collections.reverse(rows);
            Files.write(Paths.get(file), rows);
        }
        FileUtils.listFiles(new File(LOG.getParentFile(), "tmp"), new String[] {"out"}, true)
            .forEach(File::delete);
    }

    private static void strike(List<String> fault) throws IOException {
        if (fault.get(0).equals("rerun")) {
            loseOutputs(fault.subList(1, 2));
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
