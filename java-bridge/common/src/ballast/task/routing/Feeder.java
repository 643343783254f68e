package ballast.task.routing;

import ballast.task.attempts.Attempt;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.tez.runtime.api.ProcessorContext;

/**
 * A task that sends rows to the table's writers: a mapper, or the reducer of a join or a window. Every
 * attempt of the task has the same index among the same count of feeders.
 *
 * <p>The feeders own equal stretches of a line from 0 to 1. The {@link Pieces} of a spread partition divide
 * the same line, and that decides which reducer gets a feeder's rows.
 */
public final class Feeder {
    private static final double GOLDEN = (Math.sqrt(5) - 1) / 2;

    final int index;
    final int count;
    /**
     * Which stretch is this feeder's. Neighbouring feeders get stretches far apart, because a partition's
     * rows may be in only a few neighbours, and should still reach all of its reducers.
     */
    private final long place;
    private final double phase;

    /**
     * {@code phase}, from 0 to 1, says where in its stretch the feeder's {@link #point} is. It keeps the
     * feeders of a union's branches from all choosing the same reducers.
     */
    public Feeder(int index, int count, double phase) {
        this.index = index;
        this.count = count;
        this.phase = phase;
        place = LongStream.range(0, count).filter(other -> other * GOLDEN % 1 < index * GOLDEN % 1).count();
    }

    static Feeder ofMapReduce(Configuration job, double phase) {
        return new Feeder(job.getInt(MRJobConfig.TASK_PARTITION, 0), job.getInt(MRJobConfig.NUM_MAPS, 1),
            phase);
    }

    static Feeder ofTez(double phase) {
        ProcessorContext task = Attempt.tez();
        return new Feeder(task.getTaskIndex(), task.getVertexParallelism(), phase);
    }

    /** Where this feeder's stretch of the line begins. */
    double start() {
        return (double) place / count;
    }

    /** The one point of its stretch that chooses a reducer when its rows are not cut. */
    double point() {
        return (place + phase) / count;
    }
}
