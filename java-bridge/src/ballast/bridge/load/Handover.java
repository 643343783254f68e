package ballast.bridge.load;

import ballast.bridge.base.Trouble;
import ballast.bridge.read.Graph;
import ballast.bridge.read.Insert;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hive.common.HiveStatsUtils;
import org.apache.hadoop.hive.ql.exec.DependencyCollectionTask;
import org.apache.hadoop.hive.ql.exec.MoveTask;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.StatsTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.DependencyCollectionWork;
import org.apache.hadoop.hive.ql.plan.DynamicPartitionCtx;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.LoadTableDesc;
import org.apache.tez.common.counters.DAGCounter;
import org.apache.tez.common.counters.TezCounters;
import org.slf4j.LoggerFactory;

/**
 * Has Hive load a job's files from the folder that its tasks committed them to.
 *
 * <p>Hive renames that folder, so that an attempt which was given up cannot add a file, then removes the
 * files of losing attempts, and renames it again. An object store copies every byte each time. Where each
 * task ran just once and succeeded, there is no such attempt, and both renames are skipped. Otherwise this
 * does what Hive would have done.
 */
public final class Handover extends DependencyCollectionTask {
    private static final long serialVersionUID = 1L;
    private static final String OF_FIRST_ATTEMPT = "\\d+_0(\\.\\w+)?";
    /** The code that a TezTask returns when its commit fails. */
    private static final int COMMIT_FAILED = 3;

    private final transient TezTask job;
    private final transient Operator<?> sink;
    private final transient FileSinkDesc desc;
    private final transient DynamicPartitionCtx loaded;

    private Handover(Insert insert, DynamicPartitionCtx loaded) {
        job = (TezTask) insert.graph.task;
        sink = insert.sinks.get(0);
        desc = insert.desc();
        this.loaded = loaded;
        setId("Ballast-handover-" + desc.getDestTableId());
        setWork(new DependencyCollectionWork());
    }

    /**
     * Null unless one sink's folder goes straight to one load, with no merge or other job between. Under a
     * static key day=1, tasks commit to "-tmp.day=1", which Hive's load would take for one more key.
     */
    public static Handover of(Insert insert) {
        Task<?> job = insert.graph.task;
        if (!(job instanceof TezTask) || job.getChildTasks() == null || insert.sinks.size() > 1
            || insert.desc().isLinkedFileSink() || insert.desc().getDynPartCtx().getNumSPCols() > 0) {
            return null;
        }
        List<Task<?>> later = Graph.tasks(job.getChildTasks());
        List<LoadTableDesc> loads = later.stream().filter(MoveTask.class::isInstance)
            .map(task -> ((MoveTask) task).getWork().getLoadTableWork()).collect(Collectors.toList());
        Path folder = insert.desc().getDirName();
        return later.stream().allMatch(Handover::isKnown) && loads.size() == 1
            && loads.stream().filter(Objects::nonNull).anyMatch(load -> folder.equals(load.getSourcePath())
                && load.getDPCtx() != null && folder.equals(load.getDPCtx().getRootPath()))
            ? new Handover(insert, loads.get(0).getDPCtx()) : null;
    }

    private static boolean isKnown(Task<?> task) {
        return task instanceof DependencyCollectionTask || task.getClass() == MoveTask.class
            || task.getClass() == StatsTask.class;
    }

    /** While the sink is taken over, the job does not commit its files when it ends. */
    public void takeOver(boolean wanted) {
        try {
            FieldUtils.writeField(sink, "jobCloseDone", wanted, true);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Overrides Hive 4's method. Hive 3 never gets this task. */
    public int execute() {
        Path committed = Utilities.toTempPath(desc.getDirName());
        try {
            if (isSettled(committed)) {
                loaded.setRootPath(committed);
                desc.setDirName(committed); // for Renumbering
                LoggerFactory.getLogger(Handover.class).info("Ballast spares 2 renames of {}", committed);
            } else {
                sink.jobCloseOp(conf, true);
            }
            return 0;
        } catch (HiveException | InterruptedIOException | RuntimeException e) {
            setException(e);
            return COMMIT_FAILED;
        }
    }

    private boolean isSettled(Path committed) throws InterruptedIOException {
        try {
            return ranOnce(job.getTezCounters()) && holdsOnlyFirstAttempts(committed);
        } catch (InterruptedIOException e) {
            throw e;
        } catch (FileNotFoundException e) { // the job wrote no row
            return false;
        } catch (IOException | RuntimeException | LinkageError e) {
            Trouble.trace(e);
            return false;
        }
    }

    private static boolean ranOnce(TezCounters counters) {
        long launched =
            counters == null ? 0 : counters.findCounter(DAGCounter.TOTAL_LAUNCHED_TASKS).getValue();
        return launched > 0 && launched == counters.findCounter(DAGCounter.NUM_SUCCEEDED_TASKS).getValue()
            && counters.findCounter(DAGCounter.NUM_FAILED_TASKS).getValue() == 0
            && counters.findCounter(DAGCounter.NUM_KILLED_TASKS).getValue() == 0;
    }

    /**
     * Tez's counters are not enough, since a master that restarted may have forgotten attempts. A
     * RestartOperator numbers the new master's from 1000, so the files' names show a restart. A folder with
     * no file also rules the handover out, since Hive would have removed it.
     */
    private boolean holdsOnlyFirstAttempts(Path committed) throws IOException {
        FileSystem files = committed.getFileSystem(conf);
        Set<Path> folders = new HashSet<>();
        RemoteIterator<LocatedFileStatus> all = files.listFiles(committed, true);
        while (all.hasNext()) {
            Path file = all.next().getPath();
            if (!file.getName().matches(OF_FIRST_ATTEMPT)) {
                return false;
            }
            folders.add(file.getParent());
        }
        return folders.equals(HiveStatsUtils.getFileStatusRecurse(committed, loaded.getNumDPCols(), files)
            .stream().map(FileStatus::getPath).collect(Collectors.toSet()));
    }
}
