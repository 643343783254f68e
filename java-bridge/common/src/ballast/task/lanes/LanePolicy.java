package ballast.task.lanes;

import java.util.ArrayList;
import java.util.List;

/**
 * What the library allows the gates of one insert. The edit `lanes` in protocol/reply.json explains the
 * fields.
 */
public final class LanePolicy {
    /** The limits on a feeder's lanes, if the task has at least {@code heap} bytes of heap. */
    public static final class Limit {
        public long heap;
        public int mostOpen;
        public long bufferedBytes;
    }

    public String folder;
    public String tallies;
    public String restarts;
    public String[][] expected;
    public long anyValue;
    public double leastShare;
    public long leastBytes;
    public long spanBytes;
    public int mostWriter;
    public double writerBytes;
    /** The largest heap comes first, and the last is 0. */
    public List<Limit> limits = new ArrayList<>();
    public boolean removesEarlier;
    public boolean batches;

    /** Only a task can see the heap that it was really given. The settings may have promised more. */
    Limit limit(long heap) {
        return limits.stream().filter(limit -> limit.heap <= heap).findFirst().orElseGet(Limit::new);
    }
}
