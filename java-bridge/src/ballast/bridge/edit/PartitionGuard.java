package ballast.bridge.edit;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Loading;
import ballast.bridge.read.Graph;
import ballast.bridge.rebuild.Specification;
import ballast.bridge.rebuild.Turn;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.ql.exec.DependencyCollectionTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.DependencyCollectionWork;
import org.apache.hadoop.hive.ql.plan.LoadTableDesc;
import org.apache.hadoop.hive.ql.plan.MoveWork;

/**
 * Applies the limit on partitions to all the branches of a split plan together. Hive checks each branch
 * alone, as it loads it. So a key with too many values could pass, or fail with other branches already
 * loaded. This task runs after the job, and before the first load.
 */
final class PartitionGuard extends DependencyCollectionTask {
    private static final long serialVersionUID = 1L;
    private static final String LIMIT = "hive.exec.max.dynamic.partitions";

    /** The limit that the statement would have had unsplit, where that is above the session's. */
    private final long raised;

    private PartitionGuard(long raised) {
        this.raised = raised;
    }

    /** Throws unless all the loads wait for one task, and for no other. */
    static void specify(List<Task<?>> roots, long raised, Specification wanted) throws Trouble {
        List<Task<?>> loads = Graph.tasks(roots).stream().filter(task -> load(task) != null)
            .collect(Collectors.toList());
        Trouble.unless(!loads.isEmpty() && loads.stream().allMatch(task ->
            task.getParentTasks().size() == 1 && task.getParentTasks().equals(loads.get(0).getParentTasks())),
            "its branches could not be held to the limit on partitions together");
        Task<?> before = loads.get(0).getParentTasks().get(0);
        PartitionGuard guard = new PartitionGuard(raised);
        guard.setId(before.getId() + "-ballast");
        guard.setWork(new DependencyCollectionWork());
        wanted.follow(Turn.PARTITION_GUARD, before, guard);
    }

    private static LoadTableDesc load(Task<?> task) {
        return task.getWork() instanceof MoveWork ? ((MoveWork) task.getWork()).getLoadTableWork() : null;
    }

    /** Overrides Hive 4's method. Hive 3's differs, but no split is applied there. */
    public int execute() {
        long partitions = 0;
        try {
            for (Task<?> task : getChildTasks()) {
                partitions += load(task) == null ? 0 : Loading.countPartitions(load(task), queryPlan, conf);
            }
        } catch (IOException | RuntimeException | LinkageError e) {
            Trouble.trace(e); // each branch is still held to the limit
        }
        long limit = Math.max(raised, conf.getInt(LIMIT, 0));
        if (partitions <= limit) {
            return 0;
        }
        setException(new HiveException("The insert made " + partitions + " dynamic partitions, and "
            + LIMIT + " allows " + limit + ". Nothing was loaded."));
        return 1;
    }
}
