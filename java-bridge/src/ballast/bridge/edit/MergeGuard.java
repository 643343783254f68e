package ballast.bridge.edit;

import ballast.bridge.base.Trouble;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ConditionalTask;
import org.apache.hadoop.hive.ql.exec.DependencyCollectionTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.plan.ConditionalResolver;
import org.apache.hadoop.hive.ql.plan.DependencyCollectionWork;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Keeps a merge of small files that Ballast set off from changing what the statement loads or reports. */
final class MergeGuard implements ConditionalResolver {
    private final ConditionalTask choice;
    private final ConditionalResolver hives;

    MergeGuard(ConditionalTask choice) {
        this.choice = choice;
        hives = choice.getResolver();
    }

    /** The first of Hive's tasks moves the files as they are. It chooses none if it cannot list them. */
    @Override
    public List<Task<?>> getTasks(HiveConf conf, Object context) {
        List<Task<?>> chosen = new ArrayList<>(hives.getTasks(conf, context));
        Task<?> move = choice.getListTasks().get(0);
        if (chosen.isEmpty()) {
            chosen.add(move);
        } else if (chosen.get(0) != move) {
            chosen.get(0).addDependentTask(new Recount(choice.getParentTasks().get(0), chosen.get(0)));
        }
        return chosen;
    }

    /**
     * Takes the merging job out of the "rows affected" that JDBC and Beeline show. On Tez, Hive gives the
     * count of the last job, which is 0 for one that copies ORC stripes. On MapReduce it adds up all jobs.
     */
    private static final class Recount extends DependencyCollectionTask {
        private static final long serialVersionUID = 1L;
        private static final String SETTER = "setNumModifiedRows";

        private final transient Task<?> writing;
        private final transient Task<?> merging;

        Recount(Task<?> writing, Task<?> merging) {
            this.writing = writing;
            this.merging = merging;
            setId(merging.getId() + "-ballast");
            setWork(new DependencyCollectionWork());
        }

        /** Overrides Hive 4's. Hive 3 has another method, and no such count. */
        public int execute() {
            try {
                if (writing instanceof TezTask) {
                    MethodUtils.invokeMethod(queryState, SETTER, ((TezTask) writing).getTezCounters()
                        .findCounter(conf.get("hive.counters.group.name"), "TOTAL_TABLE_ROWS_WRITTEN")
                        .getValue());
                } else {
                    MethodUtils.invokeMethod(SessionState.get().getMapRedStats().get(merging.getId()), SETTER,
                        0L);
                }
            } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
                Trouble.trace(e);
            }
            return 0;
        }
    }
}
