package ballast.suite;

import ballast.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** The statements of one random case of storage. $t is the target (id, v, n, d, k), and $s the source. */
final class RandomStorageDraw {
    /** They take turns by seed. Each also draws the others' settings, less often. */
    enum Subject {
        MERGING, MADE_TRANSACTIONAL, MANY_FEEDERS, LONG_ROWS, COMPACTION, PROPERTIES;

        static Subject of(int seed) {
            return values()[Math.floorMod(seed - 1, values().length)];
        }

        @Override
        public String toString() {
            return name().toLowerCase().replace('_', ' ');
        }
    }

    /** Sizes are the defaults divided by this, and so are the times that do not grow with the rows. */
    static final int SCALE = 256;
    static final int FILE_COST = (64 << 10) / SCALE;
    /** What tasks with long rows are said to have. */
    static final int HEAP_MB = 64;
    static final int ROWS = 12_000;
    private static final int ROW_BYTES = 64;
    private static final List<String> UNLISTED = List.of("odd", "dfs.replication", "orc.stripe.row.count");

    final Subject subject;
    final FormatCase format;
    /** Null, or a property that no move has been tested with. */
    final String unlisted;
    /** Hive merges the files of a partition whose mean is under this; 0 if it merges none. */
    final int mergeUnder;
    final String settings;
    final String ddl;
    final String insert;

    private final SplittableRandom random;
    private final int files;
    private final int hotKeys;

    RandomStorageDraw(int seed, SplittableRandom random) throws IOException {
        this.random = random;
        subject = Subject.of(seed);
        files = is(Subject.MANY_FEEDERS) ? any(30, 36) : is(Subject.LONG_ROWS) ? 1 : any(2, 3);
        hotKeys = is(Subject.LONG_ROWS) ? 7 : is(Subject.MANY_FEEDERS) ? 4
            : is(Subject.MADE_TRANSACTIONAL) ? 3 : any(1, 1, 2);
        unlisted = is(Subject.PROPERTIES) && random.nextBoolean() ? any(UNLISTED.toArray(String[]::new))
            : null;
        format = format();
        boolean merging = is(Subject.MERGING)
            || (is(Subject.PROPERTIES) || is(Subject.COMPACTION)) && random.nextBoolean();
        // In every third turn, a partition's pieces are too large to be merged, so it may be spread.
        boolean spreads = is(Subject.MERGING) && Math.floorMod((seed - 1) / Subject.values().length, 3) == 2;
        mergeUnder = !merging ? 0 : spreads ? 500 : any(500, 16_000_000 / SCALE, 16_000_000);
        boolean distributes = spreads || is(Subject.COMPACTION)
            || (is(Subject.MERGING) || is(Subject.PROPERTIES)) && random.nextInt(4) == 0;
        String load = "table $t partition (k) select id, "
            + (is(Subject.LONG_ROWS) ? "repeat(v, " + any(220, 280) + ")" : "v") + ", n, d, k from $s";
        ddl = "create external table $t (id int, v string, n int, d date) partitioned by (k string)"
            + format.storage() + (is(Subject.COMPACTION) ? "; insert into " + load : "");
        insert = (is(Subject.COMPACTION) ? "insert overwrite table $t partition (k) select * from $t"
            : "insert " + any("into ", "overwrite ") + load) + (distributes ? " distribute by k" : "");
        settings = FormatCase.set(format.settings()) + scaled() + plan(distributes) + feeders();
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    boolean is(Subject other) {
        return subject == other;
    }

    private boolean needsLanes() {
        return is(Subject.LONG_ROWS) || is(Subject.MANY_FEEDERS);
    }

    /** A listed case, with some of its options. A SerDe may need all of its own. */
    private FormatCase format() throws IOException {
        String kind = is(Subject.MADE_TRANSACTIONAL) ? "ORC"
            : is(Subject.LONG_ROWS) ? any("ORC", "ORC", "Parquet")
            : any("ORC", "Parquet", "Avro", "text", "text", "text", ".*File");
        boolean laned = is(Subject.LONG_ROWS) || is(Subject.MADE_TRANSACTIONAL);
        FormatCase listed = any(FormatCase.all().stream().filter(one -> one.format().matches(kind)
            && (!laned || one.moves().contains("lanes"))).toArray(FormatCase[]::new));
        Map<String, String> table = some(listed.table());
        Map<String, String> serde = new LinkedHashMap<>(listed.serdeProperties());
        if (unlisted != null) {
            any(table, serde).put(unlisted, "3000");
        }
        if (is(Subject.LONG_ROWS)) {
            table.put(kind.equals("ORC") ? "orc.stripe.size" : "parquet.block.size", "" + (1 << 20));
        }
        return new FormatCase(listed.name(), listed.format(), listed.serde(), listed.moves(),
            listed.needsHive4(), table, serde, some(listed.settings()));
    }

    /** An Avro schema is for other columns. */
    private Map<String, String> some(Map<String, String> options) {
        Map<String, String> some = new LinkedHashMap<>(options);
        some.values().removeIf(value -> value.startsWith("$") || random.nextInt(3) == 0);
        return some;
    }

    /** With few slots and a slow network, lanes win. Otherwise a routing often does. */
    private String scaled() {
        boolean laned = needsLanes() || random.nextBoolean();
        return "set ballast.moves.off=; set ballast.split=; set ballast.history=false; set ballast.slots="
            + (is(Subject.LONG_ROWS) ? 1 : laned ? 2 : 3)
            + "; set ballast.min.bytes=" + (is(Subject.COMPACTION) ? 16 << 10 : (64 << 20) / SCALE)
            + "; set ballast.file.cost.bytes=" + FILE_COST
            + "; set ballast.costs=start=0.01,load=0.01,merge=0.01,read=2.5,write=2.5,shuffle="
            + (laned ? 10 : 2.5)
            + "; set hive.exec.reducers.bytes.per.reducer=100; set hive.exec.reducers.max=3;";
    }

    /** A fixed count of reducers rules lanes out, and spreads a partition that is too small to need it. */
    private String plan(boolean distributes) {
        boolean routed = distributes || !needsLanes() && random.nextInt(4) == 0;
        return (distributes ? RandomDraw.SORT_BY_DEFAULT : Sandbox.sortAlways())
            + "; set ballast.reducers=" + (routed ? any(3, 4, 8) : "")
            + "; set hive.merge.tezfiles=" + (mergeUnder > 0)
            + (mergeUnder > 0 ? "; set hive.merge.smallfiles.avgsize=" + mergeUnder
            + "; set hive.merge.orcfile.stripe.level=" + random.nextBoolean() : "")
            + "; set hive.vectorized.execution.enabled=" + (random.nextInt(3) > 0)
            + "; set hive.stats.column.autogather=false;"
            + (is(Subject.LONG_ROWS) ? "set hive.tez.container.size=" + 2 * HEAP_MB
            + "; set hive.tez.java.opts=-Xmx" + HEAP_MB + "m;" : "")
            // The default sorter of Tez 0.9 fails on long rows in a small buffer.
            + (is(Subject.LONG_ROWS) && Sandbox.isHive3() ? "set tez.runtime.sorter.class=LEGACY;" : "");
    }

    /** Each file has a mapper. The sizes of a group may not show that. */
    private String feeders() {
        int each = ROWS * ROW_BYTES / files;
        return "set mapreduce.input.fileinputformat.split.minsize=256000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=256000000; set tez.grouping.min-size=" + each
            + "; set tez.grouping." + any("split-count=" + files, "max-size=" + (each + 1));
    }

    /** Writes the source's files, and returns its DDL. Hive's merge job changes such text and dates. */
    String writeSource(Path folder) throws IOException {
        for (int file = 0; file < files; file++) {
            List<String> rows = new ArrayList<>();
            for (int id = file * ROWS / files; id < (file + 1) * ROWS / files; id++) {
                String key = random.nextInt(12) > 0 ? "big" + random.nextInt(hotKeys) : "few" + id % 4;
                rows.add("%05d\tC:\\\\dir,%016x%012x\t%03d\t%s\t%s".formatted(id, random.nextLong(),
                    random.nextLong() >>> 16, id % 1000, id % 7 == 0 ? "0001-01-01" : "2024-05-05", key));
            }
            Files.write(folder.resolve("data" + file), rows);
        }
        return "create external table $t (id int, v string, n int, d date, k string) row format delimited "
            + "fields terminated by '\\t' location 'file://" + folder + "'";
    }

    /** The bytes that these many rows take in the source. */
    static long sourceBytes(int rows) {
        return (long) rows * ROW_BYTES;
    }

    @Override
    public String toString() {
        return settings + "; " + ddl + "; " + insert + "; -- " + files + " files, " + hotKeys + " hot keys";
    }
}
