package ballast.bridge.load;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Loading;
import ballast.bridge.read.Graph;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.ql.QueryDisplay;
import org.apache.hadoop.hive.ql.exec.DependencyCollectionTask;
import org.apache.hadoop.hive.ql.exec.MoveTask;
import org.apache.hadoop.hive.ql.exec.StatsTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.history.HiveHistory;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.DependencyCollectionWork;
import org.apache.hadoop.hive.ql.plan.LoadTableDesc;

/**
 * Gives the tasks that load one table a {@link StandIn} for just the time that each runs.
 *
 * <p>The tasks stay Hive's own, so errors name Hive's classes. A task tells its QueryDisplay when it starts
 * and ends, on the thread that runs it, so that is where this listens. Hive hands out the displays only after
 * the hooks have run. That is why this is itself a task: the last of the plan's roots, which runs ahead of
 * their children.
 */
public final class LoadWatch extends DependencyCollectionTask {
    private static final long serialVersionUID = 1L;

    private final transient Order order;
    private final transient List<Task<?>> tasks;

    public LoadWatch(List<Task<?>> roots, Table table, JsonNode edit) {
        order = new Order(table, edit);
        tasks = Graph.tasks(roots);
        // All the inserts into a table have the same id here, so they share one watch.
        setId("Ballast-load-" + table.getFullyQualifiedName());
        setWork(new DependencyCollectionWork());
    }

    private boolean loads(String table) {
        return order.table.getFullyQualifiedName().equalsIgnoreCase(table);
    }

    private boolean loads(LoadTableDesc load) {
        return load != null && load.getDPCtx() != null && load.getDPCtx().getNumDPCols() > 0
            && loads(load.getTable().getTableName());
    }

    @Override
    public boolean canExecuteInParallel() {
        return false;
    }

    @Override
    public int executeTask(HiveHistory history) {
        try {
            for (Task<?> task : tasks) {
                if (task.getClass() == MoveTask.class
                    && loads(((MoveTask) task).getWork().getLoadTableWork())) {
                    task.setQueryDisplay(new Listener(queryDisplay, () -> serve((MoveTask) task)));
                } else if (task.getClass() == StatsTask.class && order.calls.contains("count")
                    && ((StatsTask) task).getWork().getBasicStatsWork() != null
                    && loads(((StatsTask) task).getWork().getBasicStatsWork().getLoadTableDesc())) {
                    task.setQueryDisplay(new Listener(queryDisplay, () -> new CountCalls(conf)));
                }
            }
        } catch (RuntimeException | LinkageError e) {
            Trouble.trace(e);
        }
        return super.executeTask(history);
    }

    private StandIn serve(MoveTask task) throws Exception {
        return new PartitionCalls(conf, order,
            Loading.countPartitions(task.getWork().getLoadTableWork(), queryPlan, conf));
    }

    /**
     * MoveTask and StatsTask both catch their exceptions, so one that reports its start also reports its end.
     */
    private static final class Listener extends QueryDisplay {
        private final QueryDisplay hives;
        private final Callable<StandIn> maker;
        private StandIn standIn;

        Listener(QueryDisplay hives, Callable<StandIn> maker) {
            this.hives = hives;
            this.maker = maker;
        }

        @Override
        @SuppressWarnings({"rawtypes", "unchecked"}) // its type differs between Hive 3 and 4
        public synchronized void updateTaskStatus(Task task) {
            try {
                if (standIn != null) {
                    StandIn last = standIn;
                    standIn = null;
                    last.end();
                } else if (task.getTaskState() == TaskState.RUNNING) {
                    standIn = maker.call();
                    standIn.begin();
                }
            } catch (Exception | LinkageError e) {
                Trouble.trace(e);
            }
            if (hives != null) {
                hives.updateTaskStatus(task);
            }
        }
    }
}
