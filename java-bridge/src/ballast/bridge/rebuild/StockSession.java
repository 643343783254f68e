package ballast.bridge.rebuild;

import ballast.bridge.base.TaskJar;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.plan.Explain;
import org.apache.hadoop.hive.ql.plan.Explain.Level;
import org.apache.hadoop.hive.ql.plan.Explain.Vectorization;
import org.apache.hadoop.hive.ql.plan.TezWork;
import org.apache.hadoop.mapred.JobConf;

/**
 * Keeps what Ballast has set for one statement out of the Tez session that the statement may open. That
 * session's settings are the defaults for all its later jobs.
 *
 * <p>A Tez task copies its settings for the job, passes the copy to its TezWork, and then opens the session.
 * So this class stands in for the TezWork until that call, and there gives the task settings without
 * Ballast's. The job and the statement's other tasks keep them. Other hooks may explain the plan in the
 * meantime, hence the annotation.
 */
@Explain(displayName = "Tez", explainLevels = {Level.USER, Level.DEFAULT, Level.EXTENDED},
    vectorization = Vectorization.SUMMARY_PATH)
public final class StockSession extends TezWork {
    private static final long serialVersionUID = 1L;

    private final transient TezTask task;
    private final transient TezWork work;
    private final transient HiveConf conf;
    private final transient Overrides overrides;

    private StockSession(TezTask task, HiveConf conf, Overrides overrides) throws IllegalAccessException {
        super("");
        this.task = task;
        this.conf = conf;
        this.overrides = overrides;
        work = task.getWork();
        for (Field field : FieldUtils.getAllFields(TezWork.class)) {
            if (!Modifier.isStatic(field.getModifiers())) {
                field.setAccessible(true);
                field.set(this, field.get(work));
            }
        }
    }

    /** For a plan that is about to run. One whose settings are all Hive's own is not touched. */
    public static void ensure(List<Task<?>> roots, HiveConf conf, Overrides overrides)
        throws IllegalAccessException {
        if (overrides.isEmpty() && !TaskJar.isSentToTez(conf)) {
            return;
        }
        for (TezTask task : Utilities.getTezTasks(roots)) {
            task.setConf(conf); // a task that has run before still has the settings that this class gave it
            task.setWork(new StockSession(task, conf, overrides));
        }
    }

    @Override
    public String[] configureJobConfAndExtractJars(JobConf job) {
        HiveConf stock = new HiveConf(conf);
        overrides.removeFrom(stock);
        TaskJar.removeFromTez(stock);
        task.setConf(stock);
        task.setWork(work);
        return work.configureJobConfAndExtractJars(job);
    }
}
