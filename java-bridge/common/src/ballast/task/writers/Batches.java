package ballast.task.writers;

import static ballast.task.writers.Members.field;

import ballast.task.vectors.BatchRows;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.serde2.SerDeStats;
import org.apache.hadoop.hive.serde2.Serializer;
import org.slf4j.LoggerFactory;

/**
 * Adds rows to the file that a file sink wrote last, a column at a time, and counts them as the sink would
 * have. The file gets the bytes that it would have got row by row.
 */
public abstract class Batches {
    final Writers writers;
    private final String format;
    private final Field written = field(Writers.SINK, "numRows");
    private final Field seen = field(Operator.class.getName(), "runTimeNumRows");
    private final Field writerCounts = field(Writers.SINK, "isCollectRWStats");
    private final Field serializer = field(Writers.SINK, "serializer");
    private final Method count =
        Members.method(Writers.SINK + "$FSPaths", "addToStat", String.class, long.class);
    private long taken;

    Batches(FileSinkDesc sink, String format) throws ReflectiveOperationException {
        writers = new Writers(sink);
        this.format = format;
    }

    /** {@code sink} must write ORC or Parquet. */
    public static Batches of(FileSinkDesc sink) throws HiveException {
        try {
            return Writers.writesOrc(sink) ? new OrcBatches(sink) : new ParquetBatches(sink);
        } catch (ReflectiveOperationException e) {
            throw new HiveException(e);
        }
    }

    /** Whether this Hive has the private fields and methods that are used. */
    public static boolean fitsHive(FileSinkDesc sink) {
        try {
            of(sink);
            return true;
        } catch (HiveException | LinkageError e) {
            return false;
        }
    }

    /** Writes as many rows as it can from the front of the slice, and returns how many that is. */
    abstract int write(FileSinkOperator sink, BatchRows rows, Slice slice) throws Throwable;

    /**
     * Adds the rows from {@code places[from]} up to {@code places[end]}. It may stop short, and returns the
     * index at which it stopped: the sink must then get that row itself. With no rows, it only tunes the file
     * (see {@link OrcTuning}).
     */
    public final int append(FileSinkOperator sink, BatchRows rows, VectorizedRowBatch batch, int[] places,
                            int from, int end) throws HiveException {
        try {
            int added = write(sink, rows, new Slice(batch, places, from, end));
            if (added > 0) {
                count(sink, added);
            }
            return from + added;
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            throw new HiveException(e);
        }
    }

    /**
     * Adds the rows to the sink's counts. Hive 3's Parquet writer keeps no statistics of its own, so the sink
     * takes them from the SerDe, which gives every row the same size.
     */
    private void count(FileSinkOperator sink, long added) throws ReflectiveOperationException {
        taken += added;
        written.setLong(sink, written.getLong(sink) + added);
        seen.setLong(sink, seen.getLong(sink) + added);
        if (sink.getConf().isGatherStats() && !writerCounts.getBoolean(sink)) {
            SerDeStats last = ((Serializer) serializer.get(sink)).getSerDeStats();
            if (last != null) {
                count.invoke(writers.folder(sink), StatsSetupConst.RAW_DATA_SIZE,
                    added * last.getRawDataSize());
            }
            count.invoke(writers.folder(sink), StatsSetupConst.ROW_COUNT, added);
        }
    }

    /** Says in the task's log what the move did. */
    public void log() {
        LoggerFactory.getLogger(Batches.class)
            .info("Ballast gave {} {} rows in whole batches", format, taken);
    }
}
