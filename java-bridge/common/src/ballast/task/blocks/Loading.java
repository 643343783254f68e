package ballast.task.blocks;

import ballast.task.kernel.Column;
import ballast.task.kernel.Kind;
import ballast.task.kernel.Tray;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Puts the values of a feeder's batches into a span. The kernel stores a value as a column if it knows its
 * kind of vector, and Hive serializes the others.
 */
final class Loading {
    final Span span;
    /** Stores the packed columns of rows that {@link #add} has added. Flush it before draining the span. */
    final Tray tray;

    /**
     * These arrays have an item for each value: its column in a batch, its type in the feeder, how it may be
     * packed, and 1 if it is packed.
     */
    private final int[] places;
    private final TypeInfo[] types;
    private final Kind[] kinds;
    private final byte[] layout;
    /** The indexes of the values that are packed. */
    private final int[] packed;
    private final Encoder rest;
    private final Column column = new Column();
    private long[] texts = new long[0];

    Loading(Cargo cargo, int[] places, TypeInfo[] types, VectorizedRowBatch batch) throws IOException {
        this.places = places;
        this.types = types;
        kinds = IntStream.range(0, places.length)
            .mapToObj(value -> types[value].equals(cargo.type(value)) ? cargo.kind(value) : null)
            .toArray(Kind[]::new);
        packed = IntStream.range(0, places.length).filter(value -> packs(batch, value)).toArray();
        layout = new byte[places.length];
        byte[] packedKinds = new byte[packed.length];
        for (int i = 0; i < packed.length; i++) {
            layout[packed[i]] = 1;
            packedKinds[i] = (byte) kinds[packed[i]].ordinal();
        }
        int[] others = IntStream.range(0, places.length).filter(value -> layout[value] == 0).toArray();
        rest = new Encoder(Arrays.stream(others).mapToObj(value -> types[value]).toArray(TypeInfo[]::new),
            Arrays.stream(others).map(value -> places[value]).toArray());
        span = new Span(layout, packedKinds);
        tray = new Tray(Arrays.stream(packed).map(value -> places[value]).toArray(), this::put);
    }

    private boolean packs(VectorizedRowBatch batch, int value) {
        ColumnVector vector = batch.cols[places[value]];
        Kind kind = kinds[value];
        if (kind == Kind.DECIMAL) {
            return vector instanceof Decimal64ColumnVector
                && ((Decimal64ColumnVector) vector).scale == ((DecimalTypeInfo) types[value]).getScale();
        }
        return kind != null && (kind == Kind.TEXT ? vector instanceof BytesColumnVector
            : kind == Kind.FLOAT || kind == Kind.DOUBLE ? vector instanceof DoubleColumnVector
            : vector instanceof LongColumnVector);
    }

    /** Whether another batch has its values in the same kinds of vector. */
    boolean suits(VectorizedRowBatch batch) {
        for (int value = 0; value < places.length; value++) {
            if (packs(batch, value) != (layout[value] != 0)) {
                return false;
            }
        }
        return true;
    }

    private Column show(VectorizedRowBatch batch, int value) {
        return column.show(batch, places[value], kinds[value],
            kinds[value] == Kind.DECIMAL ? ((DecimalTypeInfo) types[value]).getPrecision() : 0);
    }

    /**
     * Measures the text in each row of a batch. A span's memory must count that before the text is stored, or
     * a span of long rows would end too late.
     */
    void begin(VectorizedRowBatch batch) {
        if (texts.length < batch.size) {
            texts = new long[batch.size];
        }
        Arrays.fill(texts, 0, batch.size, 0);
        for (int value : packed) {
            if (kinds[value] == Kind.TEXT) {
                show(batch, value);
                for (int row = 0; row < batch.size; row++) {
                    texts[row] += column.length(row);
                }
            }
        }
    }

    void add(HiveKey key, VectorizedRowBatch batch, int row) throws IOException {
        ByteStream.Output bytes = rest.write(batch, batch.selectedInUse ? batch.selected[row] : row);
        span.add(key, bytes.getData(), bytes.getLength(), texts[row]);
    }

    private void put(VectorizedRowBatch batch, int from, int end) {
        for (int i = 0; i < packed.length; i++) {
            span.put(i, show(batch, packed[i]), from, end);
        }
        span.filled += end - from;
    }
}
