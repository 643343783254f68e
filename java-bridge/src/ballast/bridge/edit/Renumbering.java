package ballast.bridge.edit;

import ballast.bridge.read.Insert;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.common.HiveStatsUtils;
import org.apache.hadoop.hive.ql.DriverContext;
import org.apache.hadoop.hive.ql.exec.DependencyCollectionTask;
import org.apache.hadoop.hive.ql.plan.DependencyCollectionWork;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/**
 * Renames a job's files so that all have the number 0: 000000_0, 000000_0_copy_412345 and so on, as Hive
 * names the files of several INSERT INTOs. It runs between the job and its load. When an ORC table is later
 * made full ACID, a file's number becomes its rows' bucket, and Hive 4.0's DELETE fails where a lower number
 * follows a higher.
 *
 * <p>Tasks cannot write under such names themselves, since Hive tells the attempts of a task apart by them.
 */
final class Renumbering extends DependencyCollectionTask {
    private static final long serialVersionUID = 1L;
    private static final String FIRST = "000000_0";
    private static final String WRITTEN = "\\d+_\\d+";
    /** Hive counts its own copies from 1, and reads at most six digits. */
    private static final int LEAST_COPY = 100_000;
    private static final int MOST_FIRST_COPY = 900_000;

    private final transient FileSinkDesc sink;
    private final transient Path table;

    Renumbering(Insert insert) {
        sink = insert.desc();
        table = insert.table.getDataLocation();
        setId(insert.graph.task.getId() + "-ballast-" + sink.getDestTableId());
        setWork(new DependencyCollectionWork());
    }

    /** Overrides Hive 3's method. */
    public int execute(DriverContext context) {
        return execute();
    }

    /** Overrides Hive 4's method. */
    public int execute() {
        ExecutorService pool = Executors.newFixedThreadPool(
            Math.max(conf.getInt("hive.mv.files.thread", 1), 1));
        try {
            FileSystem files = sink.getDirName().getFileSystem(conf);
            for (Future<Void> done : pool.invokeAll(sink.isMmTable() ? inPlace(files) : staged(files))) {
                done.get();
            }
            return 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            setException(e);
        } catch (IOException | ExecutionException | ReflectiveOperationException e) {
            setException(e);
        } finally {
            pool.shutdownNow();
        }
        return 1;
    }

    private List<Callable<Void>> staged(FileSystem files) throws IOException {
        List<Callable<Void>> steps = new ArrayList<>();
        Path root = files.makeQualified(sink.getDirName());
        for (FileStatus partition : HiveStatsUtils.getFileStatusRecurse(root,
            sink.getDynPartCtx().getNumDPCols(), files)) {
            steps.add(() -> {
                List<Path> written = list(files, partition.getPath());
                Path target = table == null || written.size() < 2 ? null
                    : new Path(table + "/" + StringUtils.defaultString(sink.getStaticSpec())
                        + partition.getPath().toString().substring(root.toString().length()));
                rename(files, written, target == null ? Collections.emptyList()
                    : list(target.getFileSystem(conf), target));
                return null;
            });
        }
        return steps;
    }

    /**
     * For an insert-only table, whose files are written in place. Hive loads the files that the sink's lists
     * name, so the lists get the new names. Each folder is new, and its files may be in any of the lists.
     */
    @SuppressWarnings("unchecked")
    private List<Callable<Void>> inPlace(FileSystem files) throws ReflectiveOperationException {
        Collection<List<Path>> lists =
            ((Map<String, List<Path>>) MethodUtils.invokeMethod(sink, "getDynPartitionValues")).values();
        return lists.stream().flatMap(List::stream).collect(Collectors.groupingBy(Path::getParent)).values()
            .stream().map(written -> (Callable<Void>) () -> {
                Map<Path, Path> renamed = rename(files, written, Collections.emptyList());
                synchronized (lists) {
                    lists.forEach(list -> list.replaceAll(path -> renamed.getOrDefault(path, path)));
                }
                return null;
            }).collect(Collectors.toList());
    }

    private static List<Path> list(FileSystem files, Path folder) throws IOException {
        try {
            return Arrays.stream(files.listStatus(folder, FileUtils.HIDDEN_FILES_PATH_FILTER))
                .map(FileStatus::getPath).collect(Collectors.toList());
        } catch (FileNotFoundException e) {
            return Collections.emptyList();
        }
    }

    /**
     * Hive itself finds 000000_0 a free name. But if a copy's name is taken, Hive would add a second suffix,
     * which ACID tables do not allow. So copies avoid the names that the partition has, and start at a random
     * number, in case another statement is loading it too.
     */
    private static Map<Path, Path> rename(FileSystem files, List<Path> written, List<Path> loaded)
        throws IOException {
        Set<String> taken = loaded.stream().map(Path::getName).collect(Collectors.toSet());
        int copy = ThreadLocalRandom.current().nextInt(LEAST_COPY, MOST_FIRST_COPY);
        Map<Path, Path> renamed = new HashMap<>();
        for (Path path : written.stream().filter(one -> one.getName().matches(WRITTEN)).sorted()
            .toArray(Path[]::new)) {
            String name = FIRST;
            while (!renamed.isEmpty() && (name.equals(FIRST) || taken.contains(name))) {
                name = FIRST + "_copy_" + copy++;
            }
            renamed.put(path, new Path(path.getParent(), name));
            if (!path.getName().equals(name) && !files.rename(path, renamed.get(path))) {
                throw new IOException("Ballast could not rename " + path);
            }
        }
        return renamed;
    }
}
