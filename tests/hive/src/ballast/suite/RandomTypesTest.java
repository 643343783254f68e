package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.AttemptWatcher;
import ballast.server.FaultyFileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Seeded cases of lanes, blocks, statistics and whole batches, with columns of every type, off and on. */
@Tag("random")
class RandomTypesTest extends OwnServerCase {
    private static final int ATTEMPTS = 8;
    private static final String[][] KEYS = {{"int", "m"}, {"bigint", "m * 4294967296"}, {"boolean", "m = -1"},
        {"tinyint", "m + 256"}, {"string", "m"}, {"string", "if(m = -1, '', concat('é/', m))"},
        {"varchar(2)", "concat(m, id)"}, {"char(4)", "concat(m, space(id % 2))"},
        {"date", "date_add('1970-01-02', m)"}};
    /** $c is the columns and the keys, and $s the source. */
    private static final String[] QUERIES = {"select id$c from $s", "select id$c from $s",
        "select id$c from $s where id % 7 > 1", "select id$c from $s where id % 50 = 1",
        "select id$c from $s where upper(vc) is null or lower(s) <> ''",
        "select id$c from $s where id < 5000 union all select -id$c from $s where id % 2 = 0",
        "select id$c from $s join (select id + 1 next from $s) n on id = next",
        "select id$c from (select *, rank() over (partition by if(id % 9 = 0, 0, id div 2) order by id) place"
            + " from $s) ranked where place < 99",
        "select id + place$c from $s lateral view explode(array(0, 10000)) e as place where id % 2 = 1"};

    private final Map<String, Integer> tally = new TreeMap<>(
        Map.of("lanes", 0, "blocks", 0, "statistics", 0, "batch", 0, "ran twice", 0));
    private TypedSource source;
    private SplittableRandom random;
    private Draw latest;

    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("metastore.stats.fetch.bitvector", "true", "fs.file.impl",
            FaultyFileSystem.class.getName(),
            "tez.test.recovery-service-class", AttemptWatcher.class.getName(),
            "tez.am.inline.task.execution.max-tasks", "8", "tez.am.task.max.failed.attempts", "" + ATTEMPTS))
            .start(Sandbox.QUICK);
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** In both, $t is the table. */
    private record Draw(String settings, String ddl, String insert, boolean rerun) {
    }

    private Draw draw() {
        List<TypedSource.Column> columns = IntStream.range(0, 1 + random.nextInt(5))
            .mapToObj(i -> TypedSource.COLUMNS.get(random.nextInt(TypedSource.COLUMNS.size()))).toList();
        String storage = any("", "", "", LaneCase.INSERT_ONLY, LaneCase.FULL_ACID);
        storage = LaneCase.allows(storage) ? storage : "";
        String format = storage.equals(LaneCase.FULL_ACID) ? "orc"
            : any("orc", "orc", "orc", "orc", "parquet", "avro", "textfile");
        String[] key = any(KEYS);
        boolean fixed = random.nextInt(6) == 0;
        boolean dynamic = !format.equals("orc") || storage.equals(LaneCase.FULL_ACID)
            || random.nextInt(6) > 0;
        String second = dynamic ? any("", "", "", "", "'one'") : "";
        boolean rerun = dynamic && random.nextInt(8) == 0;
        // Stock Hive's writers of buckets fail or lose rows where NULL and '' share a folder: see KeysTest.
        boolean bucketed = dynamic && !Sandbox.isHive3() && !key[1].contains("''") && random.nextInt(4) == 0;
        String buckets = !bucketed ? "" : " clustered by (id) "
            + any("", "sorted by (id) ", "sorted by (id desc) ") + "into " + (1 + random.nextInt(3))
            + " buckets";
        String shape = rerun ? QUERIES[0] : any(QUERIES);
        // Stock Hive's vectorized sorted shuffle may lose rows after these: see BucketNumber.
        boolean spoils = bucketed && shape.matches(".*(upper|union).*");
        String query = shape.replace("$s", rerun ? source.text()
            : any(source.text(), source.orc())).replace("$c", TypedSource.select(columns)
            + (dynamic ? ", cast(" + key[1] + " as " + key[0] + ") k" : "")
            + (second.isEmpty() ? "" : ", " + second + " j"));
        return new Draw("set hive.vectorized.execution.enabled="
            + (!dynamic || !spoils && random.nextInt(4) > 0)
            + "; set ballast.sample.bytes=" + any("0", "") + "; set hive.auto.convert.join="
            + random.nextBoolean()
            + "; set ballast.moves.off=" + any("", "", "", "lanes") // which leaves the hot rows to blocks
            + "; set tez.runtime.io.sort.mb=" + any(1, 8) // and so the size of a span
            + "; set hive.stats.column.autogather=" + (random.nextInt(4) > 0),
            "create " + (storage.isEmpty() ? "external " : "") + "table $t (id int"
            + TypedSource.declare(columns)
                + ") partitioned by (" + (fixed ? "zone string, " : "") + "k " + (dynamic ? key[0] : "int")
                + (second.isEmpty() ? "" : ", j string") + ")" + buckets + " stored as " + format + storage,
            "insert " + any("into", "overwrite") + " table $t partition (" + (fixed ? "zone='a/b', " : "")
                + (dynamic ? "k" : "k=1") + (second.isEmpty() ? "" : ", j") + ") " + query, rerun);
    }

    /** Null if the fault left it {@linkplain Seeds#neverFetched no result}. */
    private Run load(Draw draw, String table) throws Exception {
        if (!draw.rerun) {
            return hive.run(draw.insert.replace("$t", table));
        }
        Path log = sandbox.home().resolve("log");
        Files.deleteIfExists(log.resolve("ran-twice"));
        Files.write(log.resolve("rerun"), source.files().stream().map(Path::toString).toList());
        try {
            Run run = hive.run(draw.insert.replace("$t", table));
            tally.merge("ran twice", Files.exists(log.resolve("ran-twice")) ? 1 : 0, Integer::sum);
            return run;
        } catch (SQLException e) {
            if (!Seeds.neverFetched(e, ATTEMPTS)) {
                throw e;
            }
            return null;
        } finally {
            Files.deleteIfExists(log.resolve("rerun"));
        }
    }

    /** False if stock Hive fails, or Tez does: then there is nothing to compare. */
    private boolean compare(Draw draw) throws Exception {
        hive.sql("set ballast.mode=off;" + draw.settings);
        String stockName;
        Run stockRun;
        Snapshot stock;
        try {
            stockName = create(draw.ddl);
            stockRun = hive.run(draw.insert.replace("$t", stockName));
            stock = snapshot(stockName);
        } catch (SQLException e) {
            System.out.println("         no yardstick: " + Seeds.brief(e));
            return false;
        }
        String name = create(draw.ddl);
        hive.sql("set ballast.mode=apply");
        Run run = load(draw, name);
        hive.sql("set ballast.mode=off");
        if (run == null) {
            return false;
        }
        assertFalse(run.decisions().toString().contains("\"outcome\":\"error\""), run.decisions()::toString);
        assertFalse(run.decisions().toString().contains("takes a value of type"), run.decisions()::toString);
        run.decisions().stream().flatMap(decision -> moves(decision).stream())
            .forEach(move -> tally.merge(move, 1, Integer::sum));
        Snapshot written = snapshot(name);
        RandomTable.checkEqual(stock.rows, written.rows, "rows");
        RandomTable.checkEqual(stock.order, written.order, "the order of rows");
        assertAffected(stockRun, run, written);
        // In Hive 3, the branches of a union that writes one partition overwrite each other's counts.
        if (!(Sandbox.isHive3() && draw.insert.matches(".*k=1\\).* union .*"))) {
            RandomTable.checkEqual(stock.numRows, written.numRows, "numRows");
        }
        RandomTable.checkEqual(stock.names, written.names, "file names");
        if (draw.settings.endsWith("autogather=true")) {
            RandomTable.checkEqual(stock.columnStatistics(), written.columnStatistics(), "column statistics");
        }
        LaneCase.assertNoStrayFile(sandbox, stockName, name, written);
        return true;
    }

    private void runCase(int seed) {
        random = new SplittableRandom(seed);
        Seeds.draw(seed, () -> {
            latest = draw();
            return compare(latest);
        }, () -> latest);
    }

    private void checkCoverage() {
        System.out.println("         " + Seeds.CASES + " cases: " + tally);
        assertFalse(tally.containsValue(0), tally::toString);
        assertTrue(4 * tally.get("lanes") >= Seeds.CASES && 5 * tally.get("batch") >= Seeds.CASES,
            tally::toString);
    }

    @TestFactory
    Stream<DynamicTest> offAndOnGiveOneTable() throws Exception {
        source = TypedSource.create(sandbox);
        // A file is one split, so that turning it round changes a mapper's order and not its rows.
        // A reducer may lose an attempt to each mapper whose output is gone.
        hive.sql(LaneCase.SETTINGS + "; set tez.am.task.max.failed.attempts=" + ATTEMPTS
            + "; set tez.grouping.min-size=60000; set tez.grouping.max-size=60000;"
            + "set mapreduce.input.fileinputformat.split.minsize=256000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=256000000; set ballast.slots=3");
        return Seeds.tests(seed -> "types", this::runCase, "each move was made, and feeders ran twice",
            this::checkCoverage);
    }
}
