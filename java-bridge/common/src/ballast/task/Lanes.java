package ballast.task;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;

/**
 * Which partitions one attempt of a feeder writes itself. It decides once for each, from the batch of
 * rows in which it first meets it, and all of the partition's rows then go the same way.
 *
 * <p>Reducers may take their rows from one attempt while Hive keeps the files of another. So the
 * choices are published as an {@link Agreement}, and a later attempt makes none of its own.
 */
public final class Lanes {
    /** Past these, a partition goes to the shuffle and is not remembered. */
    private static final int MOST_PARTITIONS = 10_000;
    static final int LONGEST_NAME = 1_000;

    /** The way of one partition's rows. */
    public static final class Way {
        /** The values of its dynamic keys, as in its folder's name before escaping. */
        final List<String> partition;
        /** Its place among the lanes, or -1 for the shuffle. */
        int lane = -1;
        private long rows;
        private int runs;

        private Way(List<String> partition) {
            this.partition = partition;
        }

        public boolean isLane() {
            return lane >= 0;
        }
    }

    final List<Way> open = new ArrayList<>();
    private final Way shuffle = new Way(null);
    private final Map<List<String>, Way> known = new HashMap<>();
    private final List<Way> undecided = new ArrayList<>();
    private final LanePolicy policy;
    private final Agreement agreement;
    private final int feeders;
    private int most;

    /** {@code folder} is for the attempts of one feeder alone, which may open {@code most} lanes. */
    public Lanes(LanePolicy policy, int most, int feeders, FileSystem files, Path folder) throws IOException {
        this.policy = policy;
        this.most = most;
        this.feeders = feeders;
        agreement = new Agreement(files, folder);
        FileStatus earlier = agreement.earlier();
        if (earlier != null) {
            try (DataInputStream in = files.open(earlier.getPath())) {
                follow(in);
            }
        }
    }

    private void follow(DataInputStream in) throws IOException {
        most = 0;
        for (int lanes = in.readInt(); lanes > 0; lanes--) {
            String[] values = new String[in.readInt()];
            for (int key = 0; key < values.length; key++) {
                values[key] = in.readUTF();
            }
            Way way = new Way(Arrays.asList(values));
            known.put(way.partition, way);
            openLane(way);
        }
    }

    private void openLane(Way way) {
        way.lane = open.size();
        open.add(way);
    }

    /** The answer may be used only once {@link #decide} has seen the batch. */
    public Way find(List<String> partition) {
        Way way = known.get(partition);
        if (way == null && open.size() < most && known.size() < MOST_PARTITIONS
            && partition.stream().mapToLong(String::length).sum() <= LONGEST_NAME) {
            way = new Way(partition);
            known.put(partition, way);
            undecided.add(way);
        }
        return way == null ? shuffle : way;
    }

    /** Takes the way of each row of a batch, and settles those that are new. */
    public void decide(Way[] batch, int size) {
        int runs = 0;
        for (int row = 0; row < size; row++) {
            batch[row].rows++;
            if (row == 0 || batch[row] != batch[row - 1]) {
                batch[row].runs++;
                runs++;
            }
        }
        boolean mayGuess = !undecided.isEmpty() && mayGuess(size);
        undecided.sort(Comparator.comparingLong(way -> -way.rows));
        for (Way way : undecided) {
            if (open.size() < most
                && (isExpected(way) || mayGuess && looksHeavy(way, way == batch[size - 1], size, runs))) {
                openLane(way);
            }
        }
        undecided.clear();
    }

    /**
     * A wrong guess leaves a small file, so there is no other until that file has grown. A short batch, such
     * as a window gives, tells little: it is trusted only where there is nothing else to go by.
     */
    private boolean mayGuess(int size) {
        return size >= policy.tellingRows ? open.stream().allMatch(way -> way.rows >= policy.leastRows)
            : open.isEmpty() && policy.expected.length == 0;
    }

    private boolean isExpected(Way way) {
        return Arrays.stream(policy.expected).anyMatch(values -> IntStream.range(0, values.length)
            .filter(key -> (policy.anyValue >> key & 1) == 0)
            .allMatch(key -> values[key].equals(way.partition.get(key))));
    }

    /** In a source that is in order of the key, what counts is whether the partition's run goes on. */
    private boolean looksHeavy(Way way, boolean last, int size, int runs) {
        if (size >= policy.tellingRows && way.runs == 1 && 2 * way.rows < size) {
            return last && runs <= policy.fewRuns;
        }
        double least = policy.leastShare * size;
        return way.rows >= Math.min(least + policy.deviations * Math.sqrt(least), size); // beyond chance
    }

    /**
     * Also when there is no lane: another attempt, with its rows in another order, might open one. Attempts
     * that have lanes must agree on {@code shuffled} too, a digest of their other rows.
     */
    public void publish(long shuffled) throws IOException {
        DataOutputBuffer choices = new DataOutputBuffer();
        write(choices);
        choices.writeLong(open.isEmpty() ? 0 : shuffled);
        write(agreement.draft());
        agreement.publish(UUID.nameUUIDFromBytes(Arrays.copyOf(choices.getData(), choices.getLength())) + "-"
            + feeders);
    }

    private void write(DataOutputStream out) throws IOException {
        List<Way> ordered = new ArrayList<>(open);
        ordered.sort(Comparator.comparing(way -> way.partition.toString()));
        out.writeInt(ordered.size());
        for (Way way : ordered) {
            out.writeInt(way.partition.size());
            for (String value : way.partition) {
                out.writeUTF(value);
            }
        }
    }

    void abandon() {
        agreement.abandon();
    }
}
