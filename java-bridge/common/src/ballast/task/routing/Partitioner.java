package ballast.task.routing;

import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Stands between a reduce sink and the shuffle, for one attempt of one feeder. Hive's own
 * partitioner takes a key's hash modulo the reducer count, so making the reducer the hash is all
 * that routing takes.
 *
 * <p>All that the feeder has of a spread partition goes to one reducer, the same in every attempt.
 * Only where feeders are too few for that to be even are its rows cut, into {@link Runs}.
 */
public final class Partitioner implements OutputCollector<HiveKey, BytesWritable> {
    private final Routing routing;
    private final Cutting cutting;
    private final OutputCollector<HiveKey, BytesWritable> shuffle;
    private final HiveKey folded = new HiveKey();
    private final BytesWritable lastUnfolded = new BytesWritable();
    /** For each spread partition: the reducer that this feeder's rows go to, and the runs if they are cut. */
    private final int[] own;
    private final Runs[] runs;
    /** Null if nothing is cut. */
    private final Journal journal;

    /** {@code cutting} is null where rows may not be cut. */
    public Partitioner(Routing routing, Feeder feeder, Cutting cutting, Configuration job,
                       OutputCollector<HiveKey, BytesWritable> shuffle) throws IOException {
        this.routing = routing;
        this.cutting = cutting;
        this.shuffle = shuffle;
        own = Arrays.stream(routing.spread).mapToInt(pieces -> pieces.reducers[pieces.at(feeder.point())])
            .toArray();
        runs = Arrays.stream(routing.spread)
            .map(pieces -> cutting == null || pieces.suit(feeder.count, cutting.slack) ? null
                : new Runs(pieces, feeder)).toArray(Runs[]::new);
        Path folder = Arrays.stream(runs).allMatch(Objects::isNull) ? null
            : new Path(cutting.folder, Integer.toString(feeder.index));
        journal = folder == null ? null : new Journal(folder.getFileSystem(job), folder);
    }

    /** Whether it cuts a partition. Its journal then needs each row's serialized value. */
    boolean cuts() {
        return journal != null;
    }

    @Override
    public void collect(HiveKey key, BytesWritable value) throws IOException {
        HiveKey sent = key;
        int found = routing.find(key.getBytes());
        if (found == Routing.UNFOLDED) {
            if (!lastUnfolded.equals(key)) { // keep the last fold, since '' may well be the hot key
                byte[] bytes = routing.fold(key.getBytes(), key.getLength());
                folded.set(bytes, 0, bytes.length);
                lastUnfolded.set(key);
            }
            sent = folded;
            found = routing.find(sent.getBytes());
        }
        sent.setHashCode(found < routing.reducers ? found : spread(found - routing.reducers, sent, value));
        shuffle.collect(sent, value);
    }

    private int spread(int partition, HiveKey key, BytesWritable value) throws IOException {
        if (runs[partition] == null) {
            return own[partition];
        }
        int reducer = journal.precedent != null ? journal.precedent.take(Journal.hash(key, value))
            : journal.rows() < cutting.mostRows ? runs[partition].next() : Precedent.NOT_MOVED;
        if (reducer == Precedent.NOT_MOVED || reducer == own[partition]) {
            return own[partition];
        }
        journal.add(key, value, reducer);
        return reducer;
    }

    /** Call this after the last row. If it throws, the attempt must fail. */
    public void finish(boolean abort) throws IOException {
        if (journal != null && abort) {
            journal.abandon();
        } else if (journal != null) {
            journal.publish();
        }
    }
}
