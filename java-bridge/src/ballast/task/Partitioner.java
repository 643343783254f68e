package ballast.task;

import java.io.IOException;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Stands between a reduce sink and the shuffle. Hive's own partitioner takes a key's hash modulo
 * the reducer count, so making the reducer the hash is all that routing takes.
 */
public final class Partitioner implements OutputCollector<HiveKey, BytesWritable> {
    private final Routing routing;
    private final OutputCollector<HiveKey, BytesWritable> shuffle;
    private final HiveKey folded = new HiveKey();
    private final BytesWritable lastUnfolded = new BytesWritable();
    private final RowHash rows = new RowHash();

    public Partitioner(Routing routing, OutputCollector<HiveKey, BytesWritable> shuffle) {
        this.routing = routing;
        this.shuffle = shuffle;
    }

    @Override
    public void collect(HiveKey key, BytesWritable value) throws IOException {
        HiveKey sent = key;
        int reducer = reducer(sent, value);
        if (reducer == Routing.UNFOLDED) {
            if (!lastUnfolded.equals(key)) { // '' may well be the hot key
                byte[] bytes = routing.fold(key.getBytes(), key.getLength());
                folded.set(bytes, 0, bytes.length);
                lastUnfolded.set(key);
            }
            sent = folded;
            reducer = reducer(sent, value);
        }
        sent.setHashCode(reducer);
        shuffle.collect(sent, value);
    }

    private int reducer(HiveKey key, BytesWritable value) {
        return routing.reducer(key.getBytes(), key.getLength(), value.getBytes(), value.getLength(), rows);
    }
}
