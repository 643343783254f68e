package ballast.bridge.sample;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.VirtualColumn;
import org.apache.hadoop.hive.ql.plan.MapWork;

/**
 * Samples the input of a table scan within a budget.
 *
 * <p>{@link Source} lays the input out as a tree of partitions, files and blocks. {@link Survey}
 * reads blocks from across it, and {@link Thinner} holds a bounded number of their rows. A row's
 * weight depends on how far the survey got, so the sink is called only when reading is over.
 */
public final class Sampler {
    /** Takes the sampled rows. */
    public interface RowSink {
        /**
         * Takes one row, which stands for {@code weight} rows of the source. Its values are read by the
         * standard writable inspectors of the table's column types, and are not to be changed. A block's rows
         * come together and in their order, so long runs of one key show that the source is clustered by it.
         * Each block of such a source counts as one observation, however many rows it has.
         */
        void accept(Object[] row, double weight) throws HiveException;

        /** The rows that follow are of another block. */
        default void beginBlock() {
        }
    }

    /** How many threads read a source whose file system is slow to answer. */
    private static final int THREADS = 16;

    private Sampler() {
    }

    /**
     * Reads {@code columns}, which name data or partition columns of the scan's table, from blocks
     * across the scan's pruned input. Changes neither the plan nor {@code conf}.
     *
     * @throws IOException if there is no fair sample, with the reason as its message; an
     *     {@link java.io.InterruptedIOException} if the thread is interrupted
     */
    public static Sample read(HiveConf conf, MapWork work, TableScanOperator scan,
        List<String> columns, long budgetBytes, long budgetMillis, int blocks, RowSink sink)
        throws IOException, HiveException {
        // A tenth of the time is kept for the sink.
        Budget budget = new Budget(budgetBytes, budgetMillis - budgetMillis / 10, blocks);
        Survey survey = new Survey(budget);
        Source source;
        try (Streams streams = new Streams(budget)) {
            source = new Source(conf, scan, columns, budget, streams);
            survey.run(source.tree(work, scan), blocks, source.slow ? THREADS : 1);
        }
        long rows = 0;
        for (Thinner thinner : survey.thinners) {
            rows += thinner.drain(sink, columns.indexOf(VirtualColumn.FILENAME.getName()));
        }
        return new Sample(rows, survey.blocks(), budget.bytesRead(), survey.coverage(),
            survey.isComplete() && survey.thinners.stream().allMatch(Thinner::keptAll),
            source.lengths.means());
    }
}
