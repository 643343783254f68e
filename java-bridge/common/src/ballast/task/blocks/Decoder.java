package ballast.task.blocks;

import ballast.task.kernel.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.vector.VectorDeserializeRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.StringExpr;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.binarysortable.fast.BinarySortableDeserializeRead;
import org.apache.hadoop.hive.serde2.fast.DeserializeRead;
import org.apache.hadoop.hive.serde2.lazybinary.fast.LazyBinaryDeserializeRead;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.CharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Reads what Hive has serialized, with Hive's own readers: the keys, and any values that are not packed. */
final class Decoder {
    /** Reads some columns of one row into a batch. */
    static final class Values {
        private final VectorDeserializeRow<DeserializeRead> reader;

        private Values(DeserializeRead format, int[] places) throws IOException {
            reader = new VectorDeserializeRow<>(format);
            try {
                reader.init(places);
            } catch (HiveException e) {
                throw new IOException(e);
            }
        }

        void read(byte[] bytes, int start, int length, VectorizedRowBatch batch, int row) throws IOException {
            reader.setBytes(bytes, start, length);
            reader.deserialize(batch, row);
        }
    }

    final Cargo cargo;
    final Values key;
    /** Reads all of a row's values. Null if the rows have only a key. */
    final Values whole;
    final Kind[] kinds;

    /** For each value: n for a varchar(n), -n for a char(n), and 0 for any other type. */
    private final int[] lengths;
    private final Map<ByteBuffer, Values> rests = new HashMap<>();

    Decoder(Cargo cargo) throws IOException {
        this.cargo = cargo;
        int[] keyPlaces = new int[cargo.keys()];
        Arrays.setAll(keyPlaces, place -> place);
        key = new Values(new BinarySortableDeserializeRead(cargo.keyTypes(), true, cargo.descending,
            cargo.nullMarks, cargo.valueMarks), keyPlaces);
        kinds = new Kind[cargo.values()];
        lengths = new int[kinds.length];
        for (int value = 0; value < kinds.length; value++) {
            TypeInfo type = cargo.type(value);
            kinds[value] = cargo.kind(value);
            lengths[value] = !(type instanceof BaseCharTypeInfo) ? 0
                : ((BaseCharTypeInfo) type).getLength() * (type instanceof CharTypeInfo ? -1 : 1);
        }
        whole = rest(ByteBuffer.allocate(kinds.length));
    }

    /** The reader of the values that Hive serialized, which have a 0 in {@code layout}. Null if none has. */
    Values rest(ByteBuffer layout) throws IOException {
        Values known = rests.get(layout);
        if (known != null || rests.containsKey(layout)) {
            return known;
        }
        byte[] copy = new byte[kinds.length];
        layout.duplicate().get(copy);
        boolean[] packed = new boolean[copy.length];
        for (int value = 0; value < copy.length; value++) {
            packed[value] = copy[value] != 0;
        }
        int[] places = cargo.places(packed);
        known = places.length == 0 ? null
            : new Values(new LazyBinaryDeserializeRead(cargo.types(places), true), places);
        rests.put(ByteBuffer.wrap(copy), known);
        return known;
    }

    /**
     * How many of a text's bytes Hive's own reader would keep, once it is cut to its char or varchar type.
     */
    int fit(int value, byte[] bytes, int start, int length) {
        int most = lengths[value];
        return most == 0 ? length : most > 0 ? StringExpr.truncate(bytes, start, length, most)
            : StringExpr.rightTrimAndTruncate(bytes, start, length, -most);
    }
}
