package ballast.task.blocks;

import java.io.IOException;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * Sends one feeder's {@linkplain Parcel parcels} into the shuffle. A parcel's key is the key of its first
 * row, followed by the numbers of the reduce sink, the feeder and the parcel. So the rows of a partition
 * reach its writer feeder by feeder, in the order in which they came.
 */
final class Dispatch implements Span.Receiver {
    private static final byte[] UNSEALED = new byte[Parcel.START];

    private final OutputCollector<HiveKey, BytesWritable> shuffle;
    private final int sender;
    private final int feeder;
    private final DataOutputBuffer name = new DataOutputBuffer();
    private final DataOutputBuffer row = new DataOutputBuffer();
    private final HiveKey sent = new HiveKey();
    private long parcels;

    Dispatch(OutputCollector<HiveKey, BytesWritable> shuffle, int sender, int feeder) {
        this.shuffle = shuffle;
        this.sender = sender;
        this.feeder = feeder;
    }

    @Override
    public void take(byte[] key, int keyStart, int keyLength, int hash, byte[] record, int end)
        throws IOException {
        send(key, keyStart, keyLength, hash, new BytesWritable(record, Parcel.seal(record, Parcel.BLOCK,
            end)));
    }

    /** Sends one row as a parcel of its own, for a feeder that could not load the kernel. */
    void sendRow(HiveKey key, BytesWritable value) throws IOException {
        row.reset().write(UNSEALED);
        Rows.write(row, key.getBytes(), 0, key.getLength(), value.getBytes(), value.getLength());
        int end = row.getLength();
        row.write(UNSEALED, 0, Parcel.CHECKSUM);
        send(key.getBytes(), 0, key.getLength(), key.hashCode(),
            new BytesWritable(row.getData(), Parcel.seal(row.getData(), Parcel.ROW, end)));
    }

    private void send(byte[] key, int keyStart, int keyLength, int hash, BytesWritable parcel)
        throws IOException {
        name.reset().write(key, keyStart, keyLength);
        name.writeInt(sender);
        name.writeInt(feeder);
        name.writeLong(parcels++);
        sent.set(name.getData(), 0, name.getLength());
        sent.setHashCode(hash);
        shuffle.collect(sent, parcel);
    }
}
