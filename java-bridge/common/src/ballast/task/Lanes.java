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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;

/**
 * Which partitions one attempt of a feeder writes itself. The batch in which it first meets a partition
 * decides whether that is tried. Its rows are then held back, and the lane opens once they are enough for a
 * file. If they never are, they are shuffled after all. So all of a partition's rows go the same way.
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
        /** Its place among those that are tried, or -1 for the shuffle. */
        int lane = -1;
        /** What the copies of its rows took while it was not open. */
        long heldMemory;
        private boolean open;
        private long bytes;
        private long rows;
        private int runs;

        private Way(List<String> partition) {
            this.partition = partition;
        }

        public boolean isTried() {
            return lane >= 0;
        }
    }

    final List<Way> tried = new ArrayList<>();
    private final Way shuffle = new Way(null);
    private final Map<List<String>, Way> known = new HashMap<>();
    private final List<Way> undecided = new ArrayList<>();
    private final LanePolicy policy;
    private final Agreement agreement;
    private int most;

    /** {@code folder} is for the attempts of one feeder alone, which may try {@code most} lanes. */
    public Lanes(LanePolicy policy, int most, FileSystem files, Path folder) throws IOException {
        this.policy = policy;
        this.most = most;
        agreement = new Agreement(files, folder);
        if (agreement.earlier != null) {
            try (DataInputStream in = files.open(agreement.earlier.getPath())) {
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
            way.open = true;
            tryLane(way);
        }
    }

    private void tryLane(Way way) {
        way.lane = tried.size();
        tried.add(way);
    }

    /** The answer may be used only once {@link #decide} has seen the batch. */
    public Way find(List<String> partition) {
        Way way = known.get(partition);
        if (way == null && tried.size() < most && known.size() < MOST_PARTITIONS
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
            if (tried.size() < most
                && (isExpected(way) || mayGuess && looksHeavy(way, way == batch[size - 1], size, runs))) {
                tryLane(way);
            }
        }
        undecided.clear();
    }

    /** Takes the bytes of more rows of a partition that is tried, and returns whether its lane is open. */
    public boolean earns(Way way, long bytes) {
        way.bytes += bytes;
        way.open |= way.bytes >= policy.leastBytes;
        return way.open;
    }

    List<Way> open() {
        return tried.stream().filter(way -> way.open).collect(Collectors.toList());
    }

    /**
     * A wrong guess copies rows for nothing, so there is no other until its lane has opened. A short batch,
     * such as a window gives, tells little: it is trusted only where there is nothing else to go by.
     */
    private boolean mayGuess(int size) {
        return size >= policy.tellingRows ? tried.stream().allMatch(way -> way.open)
            : tried.isEmpty() && policy.expected.length == 0;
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

    /** Also when there is no lane: another attempt, with its rows in another order, might open one. */
    public void publish() throws IOException {
        if (agreement.earlier == null) {
            DataOutputBuffer choices = new DataOutputBuffer();
            write(choices);
            write(agreement.draft());
            agreement.publish(
                UUID.nameUUIDFromBytes(Arrays.copyOf(choices.getData(), choices.getLength())).toString());
        }
    }

    private void write(DataOutputStream out) throws IOException {
        List<Way> ordered = open();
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
