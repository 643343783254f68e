package ballast.task;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Counts what one writer writes, as the file sink's sibling. Tez shows a hook only the sum over all
 * tasks, so each leaves an empty file in the statement's scratch folder, named task_rows_files.
 */
public final class TallyOperator extends Sibling {
    private static final long serialVersionUID = 1L;

    private String folder;
    private transient long rows;

    /** For Kryo. */
    TallyOperator() {
    }

    public TallyOperator(Operator<?> sink, Path folder) {
        super(sink);
        this.folder = folder.toString();
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        rows = 0;
    }

    @Override
    public void process(Object row, int tag) {
        rows += row instanceof VectorizedRowBatch ? ((VectorizedRowBatch) row).size : 1;
    }

    @Override
    protected void closeOp(boolean abort) {
        if (abort) {
            return;
        }
        try {
            Configuration job = getConfiguration();
            long files = reporter.getCounter(job.get("hive.counters.group.name", "HIVE"),
                HIVE_COUNTER_CREATED_FILES).getValue();
            Path tally = new Path(folder, job.getInt("mapred.task.partition", 0) + "_" + rows + "_"
                + files);
            tally.getFileSystem(job).create(tally).close();
        } catch (IOException | RuntimeException e) {
            LOG.warn("Ballast could not record this writer's rows; the insert goes on", e);
        }
    }
}
