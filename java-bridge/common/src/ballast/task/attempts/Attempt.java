package ballast.task.attempts;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.MapredContext;
import org.apache.hadoop.hive.ql.exec.tez.TezContext;
import org.apache.tez.runtime.api.ProcessorContext;

/**
 * The attempt of a task that this thread runs. When Tez restarts its application master, attempts may be
 * numbered from 0 again. So in the names of files, Ballast numbers the second master's attempts from 1,000,
 * the third's from 2,000, and so on.
 */
public final class Attempt {
    /** The setting from which Hive's file sink takes its files' names. */
    public static final String ID = "mapred.task.id";
    static final int PER_MASTER = 1000;

    private Attempt() {
    }

    /** Tez's context for this task, or null on MapReduce. */
    public static ProcessorContext tez() {
        MapredContext task = MapredContext.get();
        return task instanceof TezContext ? ((TezContext) task).getTezProcessorContext() : null;
    }

    /** How many masters the job had before this attempt's. */
    public static int restarts() {
        return tez() == null ? 0 : Math.max(tez().getDAGAttemptNumber() - 1, 0);
    }

    /** This attempt's number in the names of files. It may be called only on Tez. */
    public static int number() {
        return restarts() * PER_MASTER + tez().getTaskAttemptNumber();
    }

    public static void renumber(Configuration job) {
        job.set(ID, job.get(ID).replaceFirst("\\d+$", Integer.toString(number())));
    }

    /**
     * Has Tez count this attempt as killed, so that it is not among the few failures that a task is allowed.
     * Returns {@code reason}, for the caller to throw.
     */
    static IOException giveWay(IOException reason) {
        if (tez() != null) {
            tez().killSelf(reason, reason.getMessage());
        }
        return reason;
    }
}
