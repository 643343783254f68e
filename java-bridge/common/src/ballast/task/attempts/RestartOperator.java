package ballast.task.attempts;

import ballast.task.AddedOperator;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/**
 * Stands in front of the reducers' file sink, where a partition may have several writers. Which of them
 * gets a row depends on how Tez grouped the splits, and a master that restarts may group them anew.
 * {@link Leftovers} then removes what was committed under the old one, before Hive loads anything.
 */
public final class RestartOperator extends AddedOperator {
    private static final long serialVersionUID = 1L;

    private FileSinkDesc target;
    private String folder;
    private int reducers;
    private int gates;

    /** For Kryo. */
    RestartOperator() {
    }

    /** An operator that only renumbers the attempts after a restart, and removes no files. */
    public RestartOperator(Operator<?> sink) {
        super(sink);
    }

    /**
     * The writers' numbers of lanes begin at {@code reducers}. The {@code gates} take them in turn, so with 2
     * gates the first has every other number.
     */
    public RestartOperator(Operator<?> sink, Path folder, int reducers, int gates) {
        super(sink);
        target = (FileSinkDesc) sink.getConf();
        this.folder = folder.toString();
        this.reducers = reducers;
        this.gates = gates;
    }

    /** Renumbers the attempt in {@code conf}, with which the file sink is initialized next. */
    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        if (Attempt.restarts() > 0) {
            Attempt.renumber(conf);
        }
    }

    @Override
    public void process(Object row, int tag) throws HiveException {
        getChildOperators().get(0).process(row, 0);
    }

    /** Leaves the note only once the file sink is closed, since that is when the sink commits. */
    @Override
    public void close(boolean abort) throws HiveException {
        super.close(abort);
        if (!abort && folder != null && Attempt.restarts() > 0) {
            Leftovers.noteCommit(folder, Attempt.tez().getTaskIndex(), getConfiguration());
        }
    }

    /** Runs in HiveServer2, just before the file sink gathers the job's files. */
    @Override
    public void jobCloseOp(Configuration conf, boolean success) throws HiveException {
        try {
            if (success && folder != null) {
                new Leftovers(new Path(folder), reducers, gates, conf).remove(target);
            }
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }
}
