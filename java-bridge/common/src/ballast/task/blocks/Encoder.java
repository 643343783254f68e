package ballast.task.blocks;

import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorSerializeRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.lazybinary.fast.LazyBinarySerializeWrite;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Serializes some columns of a batch's row, with the code that Hive's own reduce sink uses. */
final class Encoder {
    private final ByteStream.Output output = new ByteStream.Output();
    private final LazyBinarySerializeWrite format;
    private final VectorSerializeRow<LazyBinarySerializeWrite> writer;
    private final boolean empty;

    Encoder(TypeInfo[] types, int[] places) throws IOException {
        empty = places.length == 0;
        format = new LazyBinarySerializeWrite(places.length);
        writer = new VectorSerializeRow<>(format);
        try {
            writer.init(types, places);
        } catch (HiveException e) {
            throw new IOException(e);
        }
        writer.setOutput(output);
    }

    /** Serializes the row at {@code place}. The next call overwrites the result. */
    ByteStream.Output write(VectorizedRowBatch batch, int place) throws IOException {
        if (!empty) {
            format.reset();
            writer.serializeWrite(batch, place);
        }
        return output;
    }
}
