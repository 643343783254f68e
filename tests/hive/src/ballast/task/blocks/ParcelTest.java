package ballast.task.blocks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Blocks from a feeder's batches to a reducer's, against Hive's own serializing of the same rows. */
class ParcelTest {
    @TempDir
    Path folder;
    private int spills;

    private static Encoder encoder(Cargo cargo) throws IOException {
        int[] places = cargo.places(new boolean[cargo.values()]);
        return new Encoder(cargo.types(places), places);
    }

    private static List<String> asHiveReads(Shipment shipment) throws IOException {
        Decoder decoder = new Decoder(shipment.cargo);
        Encoder values = encoder(shipment.cargo);
        VectorizedRowBatch batch = shipment.cargo.batches.createVectorizedRowBatch();
        List<String> rows = new ArrayList<>();
        for (Shipment.Shuffled record : shipment.records) {
            batch.reset();
            decoder.key.read(record.key(), 0, record.key().length, batch, 0);
            if (decoder.whole != null) {
                decoder.whole.read(record.value(), 0, record.value().length, batch, 0);
            }
            rows.add(shipment.spell(batch, 0, values));
        }
        return rows;
    }

    private List<String> unpacked(Shipment shipment, long memory) throws Exception {
        Decoder decoder = new Decoder(shipment.cargo);
        Encoder values = encoder(shipment.cargo);
        List<String> rows = new ArrayList<>();
        Filler filler = new Filler(decoder, batch -> {
            try {
                for (int row = 0; row < batch.size; row++) {
                    rows.add(shipment.spell(batch, row, values));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        try (Merge merge = new Merge(decoder, filler, memory, folder)) {
            for (Shipment.Shuffled parcel : shipment.parcels) {
                merge.add(Parcel.open(parcel.value(), decoder));
            }
            merge.finish();
            spills += merge.spills;
        }
        return rows;
    }

    private static List<String> keys(List<String> rows) {
        return rows.stream().map(row -> row.substring(0, row.indexOf(']'))).toList();
    }

    private void compare(long seed) throws Exception {
        Shipment shipment = new Shipment(seed);
        List<String> expected = asHiveReads(shipment);
        List<String> rows = unpacked(shipment, seed % 2 == 0 ? 2000 : Long.MAX_VALUE);
        if (shipment.cargo.sorted) { // rows with equal keys may come in any order
            assertTrue(keys(expected).equals(keys(rows)), "the order, with seed " + seed);
            expected.sort(null);
            rows.sort(null);
        }
        assertTrue(expected.equals(rows), "the rows, with seed " + seed);
    }

    @Test
    void rowsArriveAsHivesOwnWouldAndInOrder() throws Exception {
        for (long seed = 0; seed < 60; seed++) {
            compare(seed);
        }
        assertTrue(spills > 100, spills + " runs on the disk");
        assertEquals(0, folder.toFile().list().length);
    }

    private static byte[] damage(byte[] parcel, SplittableRandom random) {
        byte[] copy = Arrays.copyOf(parcel, random.nextInt(9) > 0 ? parcel.length
            : random.nextInt(parcel.length));
        if (copy.length == parcel.length) {
            copy[random.nextInt(random.nextBoolean() ? copy.length : Math.min(copy.length, 60))] ^=
                (byte) random.nextInt(1, 256);
        }
        return copy;
    }

    @Test
    void aDamagedParcelFailsItsTask() throws Exception {
        SplittableRandom random = new SplittableRandom(1);
        for (long seed = 0; seed < 10; seed++) {
            Shipment shipment = new Shipment(seed);
            Decoder decoder = new Decoder(shipment.cargo);
            for (Shipment.Shuffled parcel : shipment.parcels) {
                assertThrows(IOException.class, () -> Parcel.open(damage(parcel.value(), random), decoder));
            }
        }
    }

    /** Past the checksum, a block's own counts must keep its reader within it. Returns the refusals. */
    private int readDamagedBlocks(long seed) throws Exception {
        SplittableRandom random = new SplittableRandom(seed);
        Shipment shipment = new Shipment(seed);
        Decoder decoder = new Decoder(shipment.cargo);
        int refused = 0;
        for (Shipment.Shuffled parcel : shipment.parcels) {
            byte[] bytes = damage(parcel.value(), random);
            try {
                Block block = new Block(bytes, Parcel.START_IN_BINARY,
                    Math.max(bytes.length - Parcel.CHECKSUM, 0),
                    decoder);
                assertTrue(block.ready() > 0 && block.keyStart + block.keyLength <= bytes.length);
            } catch (IOException e) {
                refused++;
            }
        }
        return refused;
    }

    @Test
    void aBlockWhoseCountsDoNotAddUpIsRefused() throws Exception {
        assertTrue(readDamagedBlocks(1) + readDamagedBlocks(2) + readDamagedBlocks(3) > 10);
    }

    @Tag("fuzz")
    @Test
    void fuzzBlocks() throws Exception {
        long end = System.nanoTime()
            + Long.parseLong(System.getenv().getOrDefault("FUZZ_SECONDS", "10")) * 1_000_000_000;
        long seed = 1000;
        for (; System.nanoTime() < end; seed++) {
            compare(seed);
            readDamagedBlocks(seed);
        }
        System.out.printf("%d shipments%n", seed - 1000);
    }
}
