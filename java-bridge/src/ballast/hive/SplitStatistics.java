package ballast.hive;

import ballast.plan.Insert;
import ballast.plan.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.StatsTask;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ColumnStatsDesc;
import org.apache.hadoop.hive.ql.plan.FetchWork;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.LoadTableDesc;
import org.apache.hadoop.hive.ql.plan.StatsWork;

/**
 * Hive computes column statistics for every branch of a multi-insert, but stores only one branch's
 * for each table. This gives each branch's statistics task its own.
 */
final class SplitStatistics {
    private SplitStatistics() {
    }

    /** Changes nothing if it throws. */
    static void mend(List<Task<?>> roots, Tables tables) throws SplitRefusal, HiveException {
        List<StatsWork> works = works(roots);
        ColumnStatsDesc kept = works.stream().filter(StatsWork::hasColStats).map(StatsWork::getColStats)
            .findFirst().orElse(null);
        if (kept == null) {
            return;
        }
        List<Insert> branches = Insert.all(roots, tables);
        Map<StatsWork, ColumnStatsDesc> own = new IdentityHashMap<>();
        for (Insert branch : branches) {
            StatsWork work = only(works.stream().filter(some -> loads(some, branch)));
            Set<Operator<?>> alone = branch.upstream();
            branches.stream().filter(other -> other != branch)
                .forEach(other -> alone.removeAll(other.upstream()));
            Operator<?> sink = only(branch.graph.operators().stream().filter(operator ->
                operator.getConf() instanceof FileSinkDesc
                    && ((FileSinkDesc) operator.getConf()).getTable() == null
                    && !Collections.disjoint(branch.graph.upstream(operator), alone)));
            FetchWork fetch = new FetchWork(((FileSinkDesc) sink.getConf()).getDirName(),
                kept.getFWork().getTblDesc(), kept.getFWork().getLimit());
            own.put(work, new ColumnStatsDesc(kept.getTableName(), kept.getColName(), kept.getColType(),
                kept.isTblLevel(), kept.getNumBitVector(), fetch));
        }
        own.forEach(StatsWork::setColStats);
    }

    private static boolean loads(StatsWork work, Insert branch) {
        LoadTableDesc load = work.getBasicStatsWork() == null ? null
            : work.getBasicStatsWork().getLoadTableDesc();
        return load != null && load.getDPCtx() == branch.desc().getDynPartCtx();
    }

    static List<Task<?>> tasks(List<Task<?>> roots) {
        List<Task<?>> tasks = new ArrayList<>(roots);
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i).getDependentTasks() != null) {
                tasks.get(i).getDependentTasks().stream().filter(task -> !tasks.contains(task))
                    .forEach(tasks::add);
            }
        }
        return tasks;
    }

    private static List<StatsWork> works(List<Task<?>> roots) {
        return tasks(roots).stream().filter(StatsTask.class::isInstance)
            .map(task -> (StatsWork) task.getWork()).collect(Collectors.toList());
    }

    private static <T> T only(Stream<T> found) throws SplitRefusal {
        List<T> all = found.collect(Collectors.toList());
        SplitRefusal.unless(all.size() == 1, "its column statistics could not be kept");
        return all.get(0);
    }
}
