package ballast.task;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.slf4j.LoggerFactory;

/**
 * Counts the rows that one task writes, as a sibling of its file sink. Tez shows a hook only the sum over all
 * tasks. So each task leaves an empty file in the statement's scratch folder, with its counts as the name:
 * {@code 3_5000_2} says that task 3 wrote 5,000 rows to 2 files.
 */
public final class TallyOperator extends AddedOperator {
    /** Begins the name of the file that a feeder leaves for the rows of its lanes. */
    public static final String LANE = "lane";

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
        if (!abort && reporter != null) {
            Configuration job = getConfiguration();
            leave(folder, "" + job.getInt("mapred.task.partition", 0), rows, reporter.getCounter(
                job.get("hive.counters.group.name", "HIVE"), HIVE_COUNTER_CREATED_FILES).getValue(), job);
        }
    }

    public static void leave(String folder, String writer, long rows, long files, Configuration job) {
        try {
            Path tally = new Path(folder, writer + "_" + rows + "_" + files);
            tally.getFileSystem(job).create(tally).close();
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(TallyOperator.class)
                .warn("Ballast could not record this writer's rows; the insert goes on", e);
        }
    }
}
