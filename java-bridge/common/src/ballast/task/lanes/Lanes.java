package ballast.task.lanes;

import ballast.task.attempts.Agreement;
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
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;

/**
 * Chooses the partitions that one attempt of a feeder writes itself. A new partition's rows first wait in
 * memory. Each time a span has passed, which is {@code spanBytes} more of waiting rows, the waiting
 * partitions are judged. A heavy one with enough rows for a file gets its lane, and a light one goes to the
 * shuffle. Both choices are for good, so all of a partition's rows go the same way.
 *
 * <p>Reducers may take their rows from one attempt while Hive keeps the files of another. So the choices are
 * published as an {@link Agreement}, and a later attempt makes none of its own.
 */
public final class Lanes {
    /**
     * Past this many partitions, or with a longer name, a partition goes to the shuffle and is not
     * remembered.
     */
    private static final int MOST_PARTITIONS = 10_000;
    static final int LONGEST_NAME = 1_000;

    /** Where one partition's rows go: to a lane, to the shuffle, or for now to neither, while they wait. */
    public static final class Way {
        /** The values of its dynamic keys, as in its folder's name before escaping. */
        final List<String> partition;
        /** Its place among the open lanes, or -1. */
        int lane = -1;
        /** For the gate, while it divides a batch. */
        int cursor;
        private boolean shuffled;
        /** How many rows the feeder had before this partition's first. */
        private long first;
        private long rows;
        private final Weight held = new Weight();

        private Way(List<String> partition) {
            this.partition = partition;
            shuffled = partition == null;
        }

        public boolean isOpen() {
            return lane >= 0;
        }

        public boolean isShuffled() {
            return shuffled;
        }
    }

    final List<Way> open = new ArrayList<>();
    private final Way shuffle = new Way(null);
    private final Map<List<String>, Way> known = new HashMap<>();
    private final List<Way> waiting = new ArrayList<>();
    private final LanePolicy policy;
    private final Agreement agreement;
    private int most;
    private long rows;
    /** The memory of the rows that wait: now, and when the span began. */
    private long held;
    private long heldBefore;

    /** {@code folder} is for the attempts of one feeder alone, which may open {@code most} lanes. */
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
            open(way);
        }
    }

    private void open(Way way) {
        way.lane = open.size();
        open.add(way);
    }

    public Way find(List<String> partition) {
        Way way = known.get(partition);
        if (way == null && open.size() < most && known.size() < MOST_PARTITIONS
            && partition.stream().mapToLong(String::length).sum() <= LONGEST_NAME) {
            way = new Way(partition);
            known.put(partition, way);
            waiting.add(way);
        }
        return way == null ? shuffle : way;
    }

    /** Counts one row. It must be called for each of the feeder's rows, in their order. */
    public void count(Way way) {
        if (way.rows++ == 0) {
            way.first = rows;
        }
        rows++;
    }

    /** Records that more rows of a partition wait, with the two figures of their {@link Weight}. */
    public void hold(Way way, long bytes, long memory) {
        way.held.bytes += bytes;
        way.held.memory += memory;
        held += memory;
    }

    /** The memory for waiting rows, which is that of the lanes that are not open yet. */
    private double room() {
        return (most - open.size()) * policy.writerBytes;
    }

    /**
     * Whether waiting rows have used up their memory. The span must then end at once, even within a batch.
     */
    public boolean isFull() {
        return held > 0 && held >= room();
    }

    public boolean hasSpanEnded() {
        return held - heldBefore > policy.spanBytes;
    }

    /**
     * Ends a span, and returns the partitions that wait no longer. Those for the shuffle come first, so that
     * their memory is free before a file is opened. After the {@code last} span, none waits.
     */
    public List<Way> settle(boolean last) {
        int before = open.size();
        waiting.sort(Comparator.comparingLong(way -> -way.held.bytes));
        for (Way way : waiting) {
            if (open.size() < most && way.held.bytes >= policy.leastBytes && isHeavy(way)) {
                open(way);
            }
        }
        waiting.removeIf(Way::isOpen);
        List<Way> settled = new ArrayList<>();
        held = 0;
        for (Way way : waiting) {
            way.shuffled = last || !isHeavy(way) || way.held.memory > policy.writerBytes
                || held + way.held.memory >= room();
            if (way.shuffled) {
                settled.add(way);
            } else {
                held += way.held.memory;
            }
        }
        waiting.removeIf(Way::isShuffled);
        heldBefore = held;
        settled.addAll(open.subList(before, open.size()));
        return settled;
    }

    /** A partition's share counts from its first row, since the source may be in order of the key. */
    private boolean isHeavy(Way way) {
        return way.rows >= policy.leastShare * (rows - way.first) || isExpected(way);
    }

    private boolean isExpected(Way way) {
        return Arrays.stream(policy.expected).anyMatch(values -> IntStream.range(0, values.length)
            .filter(key -> (policy.anyValue >> key & 1) == 0)
            .allMatch(key -> values[key].equals(way.partition.get(key))));
    }

    /**
     * Publishes the list of lanes, even an empty one. Otherwise another attempt, with its rows in another
     * order, might open a lane.
     */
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
