package ballast.task.blocks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.exec.vector.VectorSerializeRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.binarysortable.fast.BinarySortableSerializeWrite;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;

/** Random rows for one reducer, both as Hive's own records and as parcels, each in the shuffle's order. */
final class Shipment {
    record Shuffled(byte[] key, byte[] value) {
    }

    private static final String[] KEYS = {"string", "int", "double", "bigint"};
    private static final String[] VALUES = {"boolean", "tinyint", "smallint", "int", "bigint", "float",
        "double",
        "string", "binary", "varchar(5)", "char(4)", "decimal(7,2)", "decimal(18,0)", "decimal(30,10)",
        "timestamp", "array<string>"};

    final Cargo cargo;
    final List<Shuffled> records = new ArrayList<>();
    final List<Shuffled> parcels = new ArrayList<>();

    private final SplittableRandom random;
    private final int variety;

    Shipment(long seed) throws Exception {
        random = new SplittableRandom(seed);
        variety = 1 << random.nextInt(12);
        int keys = 1 + random.nextInt(3);
        TypeInfo[] types = IntStream.range(0, keys + random.nextInt(random.nextInt(9) == 0 ? 80 : 9))
            .mapToObj(i -> i < keys ? KEYS[random.nextInt(KEYS.length)]
            : VALUES[random.nextInt(VALUES.length)])
            .map(TypeInfoUtils::getTypeInfoFromTypeString).toArray(TypeInfo[]::new);
        DataTypePhysicalVariation[] forms = Arrays.stream(types)
            .map(type -> type.getTypeName().matches("decimal\\((7|18),.*")
            ? DataTypePhysicalVariation.DECIMAL_64
                : DataTypePhysicalVariation.NONE).toArray(DataTypePhysicalVariation[]::new);
        boolean[] descending = new boolean[keys];
        byte[][] marks = new byte[2][keys];
        for (int key = 0; key < keys; key++) {
            descending[key] = random.nextBoolean();
            marks[random.nextInt(2)][key] = 1;
        }
        cargo = new Cargo(new VectorizedRowBatchCtx(new String[types.length], types, forms, null, 0, 0, null,
            new String[0], null), descending, marks[0], marks[1], random.nextBoolean());
        for (int feeder = 0, feeders = 1 + random.nextInt(3); feeder < feeders; feeder++) {
            feed(feeder, random.nextInt(5) > 0);
        }
        records.sort(Comparator.comparing(Shuffled::key, Arrays::compareUnsigned));
        parcels.sort(Comparator.comparing(Shuffled::key, Arrays::compareUnsigned));
    }

    private void feed(int feeder, boolean hasKernel) throws Exception {
        Dispatch dispatch = new Dispatch((key, parcel) -> parcels.add(new Shuffled(key.copyBytes(),
            Arrays.copyOfRange(parcel.getBytes(), Parcel.START - Parcel.START_IN_BINARY,
                parcel.getLength()))),
            0, feeder);
        int[] places = cargo.places(new boolean[cargo.values()]);
        Encoder values = new Encoder(cargo.types(places), places);
        VectorizedRowBatch batch = cargo.batches.createVectorizedRowBatch();
        Loading loading = new Loading(cargo, places, cargo.types(places), batch);
        int spanRows = 1 << random.nextInt(3, 13);
        int blockBytes = 1 << random.nextInt(8, 20);
        for (int batches = 1 + random.nextInt(4); batches > 0; batches--) {
            new Draws(random).fill(batch, variety);
            loading.begin(batch);
            int step = 1 << random.nextInt(11); // some are as short as a window's batches
            for (int row = 0, put = 0; row < batch.size; row++) {
                int place = batch.selectedInUse ? batch.selected[row] : row;
                HiveKey key = key(batch, place);
                byte[] value = values.write(batch, place).toByteArray();
                records.add(new Shuffled(key.copyBytes(), value));
                if (!hasKernel) {
                    dispatch.sendRow(key, new BytesWritable(value));
                    continue;
                }
                loading.add(key, batch, row);
                if (row == batch.size - 1 || loading.span.rows() == spanRows || random.nextInt(step) == 0) {
                    loading.tray.pass(batch, put, row + 1);
                    put = row + 1;
                }
                if (loading.span.rows() == spanRows) {
                    loading.tray.flush();
                    loading.span.drain(!cargo.sorted, blockBytes, dispatch);
                }
            }
        }
        loading.tray.flush();
        loading.span.drain(!cargo.sorted, blockBytes, dispatch);
    }

    /** Few hashes, so that different keys share one. */
    private HiveKey key(VectorizedRowBatch batch, int place) throws Exception {
        ByteStream.Output out = new ByteStream.Output();
        VectorSerializeRow<BinarySortableSerializeWrite> writer = new VectorSerializeRow<>(
            new BinarySortableSerializeWrite(cargo.descending, cargo.nullMarks, cargo.valueMarks));
        writer.init(cargo.keyTypes());
        writer.setOutput(out);
        writer.serializeWrite(batch, place);
        return new HiveKey(out.toByteArray(), Arrays.hashCode(out.toByteArray()) % 3);
    }

    /** A row as bytes that are equal where its key and its values are. */
    String spell(VectorizedRowBatch batch, int row, Encoder values) throws IOException {
        try {
            return Arrays.toString(key(batch, row).copyBytes()) + Arrays.toString(values.write(batch, row)
                .toByteArray());
        } catch (Exception e) {
            throw new IOException(e);
        }
    }
}
