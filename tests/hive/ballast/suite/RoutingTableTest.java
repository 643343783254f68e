package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.plan.KeyCodec;
import ballast.task.KeyColumn;
import ballast.task.Partitioner;
import ballast.task.Routing;
import ballast.task.RowHash;
import com.sun.management.ThreadMXBean;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.OutputCollector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Seeded properties of the look-up in tasks, on keys from Hive's own serializer. */
class RoutingTableTest {
    private static final String DEFAULT = "__HIVE_DEFAULT_PARTITION__";
    private static final byte[] NO_VALUE = {};
    private static final RowHash ROWS = new RowHash();

    private record Type(String name, Function<Random, String> value) {
    }

    private static final List<Type> TYPES = List.of(
        new Type("boolean", random -> "" + random.nextBoolean()),
        new Type("tinyint", random -> "" + (byte) random.nextInt()),
        new Type("smallint", random -> "" + (short) random.nextInt()),
        new Type("int", random -> "" + random.nextInt()),
        new Type("bigint", random -> "" + random.nextLong()),
        new Type("float", random -> "" + (float) random.nextGaussian()),
        new Type("double", random -> "" + random.nextGaussian()),
        new Type("decimal(30,8)", random -> random.nextInt(4) == 0 ? "0" : random.nextInt() + "e"
        + (random.nextInt(16) - 8)),
        new Type("date", random -> 1900 + random.nextInt(200) + "-03-04"),
        new Type("timestamp", random -> 1900 + random.nextInt(200) + "-03-04 05:06:07."
        + random.nextInt(999)),
        new Type("string", RoutingTableTest::text), new Type("varchar(9)", RoutingTableTest::text),
        new Type("char(4)", RoutingTableTest::text), new Type("binary", RoutingTableTest::text));

    private static String text(Random random) {
        List<String> letters = List.of("\0", "\1", "\2", " ", "a", "é", "日", "\uD83D\uDE00", "\uFFFD");
        return String.join("", random.ints(random.nextInt(5), 0, letters.size()).mapToObj(letters::get)
            .toList());
    }

    private static KeyCodec codec(String type, Random random) throws Exception {
        return new KeyCodec(TypeInfoUtils.getTypeInfoFromTypeString(type), random.nextBoolean() ? '+' : '-',
            random.nextBoolean() ? 'a' : 'z', DEFAULT);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    private static int reducer(Routing routing, byte[] key, byte[] value) {
        int reducer = routing.reducer(key, key.length, value, value.length, ROWS);
        byte[] folded = reducer == Routing.UNFOLDED ? routing.fold(key, key.length) : key;
        return routing.reducer(folded, folded.length, value, value.length, ROWS);
    }

    @Test
    void aBucketHasOneWriterWhateverFollowsItInTheKey() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            List<KeyColumn> columns = new ArrayList<>();
            byte[][] values = new byte[1 + random.nextInt(4)][];
            for (int i = 0; i < values.length; i++) {
                Type type = TYPES.get(random.nextInt(TYPES.size()));
                KeyCodec codec = codec(type.name, random);
                columns.add(codec.column());
                values[i] = codec.encode(random.nextInt(8) == 0 ? DEFAULT : type.value.apply(random));
            }
            KeyCodec bucket = codec("string", random);
            Routing.Builder builder = new Routing.Builder(columns.toArray(KeyColumn[]::new),
                bucket.column(), 0, 1000);
            Routing unforeseen = builder.build();
            int[] targets = random.ints(12, 0, 1000).toArray();
            builder.add(values, targets, new int[0]);

            int number = random.nextInt(14);
            byte[] cell = join(join(values), bucket.encode("" + number));
            byte[] noise = new byte[random.nextInt(9)];
            random.nextBytes(noise);
            int hashed = reducer(unforeseen, cell, NO_VALUE);
            assertTrue(hashed >= 0 && hashed < 1000);
            assertEquals(hashed, reducer(unforeseen, join(cell, noise), noise));
            assertEquals(number < targets.length ? targets[number] : hashed,
                reducer(builder.build(), join(cell, noise), noise), "round " + round);
        }
    }

    @Test
    void aRowIsRoutedWithoutAllocating() throws Exception {
        Random random = new Random(7);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (Type type : TYPES) {
            KeyCodec codec = codec(type.name, random);
            byte[] key = codec.encode(type.value.apply(random));
            Routing.Builder builder = new Routing.Builder(new KeyColumn[] {codec.column()}, null, 0, 2);
            builder.add(new byte[][] {key}, new int[] {0, 1}, new int[] {1 << 15, 1 << 15});
            HiveKey sent = new HiveKey(key, 0);
            BytesWritable value = new BytesWritable(key);
            OutputCollector<HiveKey, BytesWritable> partitioner =
                new Partitioner(builder.build(), (routed, row) -> { });
            partitioner.collect(sent, value);
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int row = 0; row < 100_000; row++) {
                partitioner.collect(sent, value);
            }
            assertTrue(threads.getCurrentThreadAllocatedBytes() - before < 10_000, type.name);
        }
    }

    @Test
    void aKeyIsFoldedToTheNameOfItsFolder() throws Exception {
        Random random = new Random(2);
        byte[] bytes = {'a', (byte) 0x80, (byte) 0x9f, (byte) 0xa0, (byte) 0xbf, (byte) 0xc1, (byte) 0xc2,
            (byte) 0xe0,
            (byte) 0xed, (byte) 0xef, (byte) 0xf0, (byte) 0xf4, (byte) 0xf5, (byte) 0x8f, (byte) 0x90};
        for (char order : new char[] {'+', '-'}) {
            KeyCodec codec = new KeyCodec(TypeInfoUtils.getTypeInfoFromTypeString("string"), order, 'a',
                DEFAULT);
            Routing routing = new Routing.Builder(new KeyColumn[] {codec.column()}, null, 0, 9).build();
            for (int round = 0; round < 20_000; round++) {
                byte[] raw = new byte[random.nextInt(6)];
                byte[] key = codec.encode("x".repeat(raw.length));
                for (int i = 0; i < raw.length; i++) {
                    raw[i] = bytes[random.nextInt(bytes.length)];
                    key[i + 1] = (byte) (order == '+' ? raw[i] : ~raw[i]);
                }
                byte[] expected = codec.encode(raw.length == 0 ? DEFAULT : new Text(raw).toString());
                assertArrayEquals(expected, routing.fold(key, key.length));
                assertEquals(Arrays.equals(expected, key), routing.reducer(key, key.length, raw, 0) >= 0);
            }
        }
    }

    @Test
    void aSpreadPartitionFollowsItsSharesAndOnlyTheRowsBytes() throws Exception {
        KeyCodec day = codec("date", new Random(3));
        KeyCodec name = codec("string", new Random(4));
        Routing.Builder builder = new Routing.Builder(new KeyColumn[] {day.column(), name.column()}, null,
            1, 4);
        builder.add(new byte[][] {day.encode(""), name.encode("hot")}, new int[] {3, 0, 2},
            new int[] {32768, 1, 32767});
        Routing routing = builder.build();
        int[] rows = new int[4];
        for (int row = 0; row < 100_000; row++) {
            byte[] key = join(day.encode("2024-01-0" + (1 + row % 3)), name.encode("hot"));
            byte[] value = ("row " + row).getBytes(StandardCharsets.UTF_8);
            int reducer = reducer(routing, key, value);
            rows[reducer]++;
            assertEquals(reducer, routing.reducer(join(key, value), key.length, join(value, key),
                value.length));
        }
        assertEquals(50_000, rows[3], 600);
        assertEquals(50_000, rows[2], 600);
        assertTrue(rows[0] < 10 && rows[1] == 0, Arrays.toString(rows));
    }

    private static Routing spread(KeyCodec key, int reducers) throws Exception {
        Routing.Builder builder = new Routing.Builder(new KeyColumn[] {key.column()}, null, 0, reducers);
        int[] shares = new int[reducers];
        Arrays.setAll(shares, i -> (65536 + i) / reducers);
        builder.add(new byte[][] {key.encode("hot")}, IntStream.range(0, reducers).toArray(), shares);
        return builder.build();
    }

    /** Rows may differ in one counter alone: anywhere in the value, or in a sort column of the key. */
    @Test
    void rowsThatBarelyDifferAreSpreadEvenly() throws Exception {
        KeyCodec codec = codec("string", new Random(6));
        byte[] hot = codec.encode("hot");
        for (int length : new int[] {2, 7, 8, 9, 16, 21, 33}) {
            int reducers = length;
            Routing routing = spread(codec, reducers);
            for (int at = 0; at + 2 <= length; at++) {
                byte[] row = new byte[length];
                int[] byValue = new int[reducers];
                int[] byKey = new int[reducers];
                for (int count = 0; count < 256 * reducers; count++) {
                    row[at] = (byte) (count >> 8);
                    row[at + 1] = (byte) count;
                    byValue[reducer(routing, hot, row)]++;
                    byKey[reducer(routing, join(hot, row), NO_VALUE)]++;
                }
                for (int reducer = 0; reducer < reducers; reducer++) {
                    assertEquals(256, byValue[reducer], 80, "byte " + at + " of " + length);
                    assertEquals(256, byKey[reducer], 80, "byte " + at + " of " + length);
                }
            }
        }
    }

    @Test
    void everyListedPartitionIsFoundInATableOfAnySize() throws Exception {
        KeyCodec codec = codec("int", new Random(8));
        Routing.Builder builder = new Routing.Builder(new KeyColumn[] {codec.column()}, null, 0, 1 << 20);
        List<byte[]> keys = new ArrayList<>();
        for (int size = 0; size < 600; size++) {
            Routing routing = builder.build();
            for (int i = 0; i < size; i++) {
                assertEquals(i, reducer(routing, keys.get(i), NO_VALUE), "of " + size);
            }
            keys.add(codec.encode("" + size));
            assertTrue(reducer(routing, keys.get(size), NO_VALUE) >= 0);
            builder.add(new byte[][] {keys.get(size)}, new int[] {size}, new int[] {65536});
        }
    }

    /** A table of any numbers is refused, or else gives every key one of the reducers, and only one. */
    private static void tryAnyTable(long seed) throws Exception {
        Random random = new Random(seed);
        Type type = TYPES.get(random.nextInt(TYPES.size()));
        KeyCodec key = codec(type.name, random);
        KeyCodec bucket = random.nextBoolean() ? codec("string", random) : null;
        int reducers = 1 + random.nextInt(9);
        Routing.Builder builder = new Routing.Builder(new KeyColumn[] {key.column()},
            bucket == null ? null : bucket.column(), random.nextInt(8) / 7, reducers);
        List<byte[]> keys = new ArrayList<>();
        for (int entry = random.nextInt(9); entry >= 0; entry--) {
            keys.add(key.encode(random.nextInt(4) == 0 ? text(random) : type.value.apply(random)));
            int[] targets = random.ints(random.nextInt(4), -random.nextInt(2), reducers + 1).toArray();
            int[] shares = random.ints(random.nextBoolean() ? targets.length : 0, -9, 40_000).toArray();
            if (shares.length > 0) {
                shares[0] += random.nextInt(9) == 0 ? random.nextInt() : 65536 - Arrays.stream(shares).sum();
            }
            try {
                builder.add(new byte[][] {keys.get(keys.size() - 1)}, targets, shares);
            } catch (IllegalArgumentException e) {
                assertTrue(e.getMessage().startsWith("the routing has"), "seed " + seed);
            }
        }
        Routing routing = builder.build();
        for (byte[] partition : keys) {
            byte[] cell = bucket == null ? partition
                : join(partition, bucket.encode(random.nextBoolean() ? text(random) : ""
                + random.nextInt(5)));
            int reducer = reducer(routing, cell, NO_VALUE);
            assertTrue(reducer >= 0 && reducer < reducers, "seed " + seed);
            assertEquals(reducer, reducer(routing, cell, bucket == null ? NO_VALUE : cell), "seed " + seed);
        }
    }

    @Test
    void anyTableIsRefusedOrSound() throws Exception {
        for (long seed = 0; seed < 2000; seed++) {
            tryAnyTable(seed);
        }
    }

    @Tag("fuzz")
    @Test
    void fuzz() throws Exception {
        long seconds = Long.parseLong(System.getenv().getOrDefault("FUZZ_SECONDS", "1"));
        long seed = 0;
        for (Instant end = Instant.now().plusSeconds(seconds); Instant.now().isBefore(end); seed++) {
            tryAnyTable(seed);
        }
        System.out.println("         " + seed + " tables");
    }

    @Test
    void anUnsoundTableIsRefused() throws Exception {
        KeyCodec key = codec("string", new Random(5));
        byte[][] values = {key.encode("k")};
        Routing.Builder plain = new Routing.Builder(new KeyColumn[] {key.column()}, null, 0, 2);
        Routing.Builder bucketed = new Routing.Builder(new KeyColumn[] {key.column()}, key.column(), 0, 2);
        assertThrows(IllegalArgumentException.class,
            () -> plain.add(values, new int[] {2}, new int[] {65536}));
        assertThrows(IllegalArgumentException.class,
            () -> plain.add(values, new int[] {0, 1}, new int[] {1, 2}));
        assertThrows(IllegalArgumentException.class, () -> plain.add(values, new int[0], new int[0]));
        assertThrows(IllegalArgumentException.class,
            () -> bucketed.add(values, new int[] {0, 1}, new int[] {1, 65535}));
    }
}
