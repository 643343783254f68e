package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Seeded inserts of random layout, key type, skew, shape and wrong statistics, each off and on. */
@Tag("random")
class RandomTest extends OwnServerCase {
    private static final int FIRST = Integer.parseInt(System.getenv().getOrDefault("RANDOM_FIRST", "1"));
    private static final int CASES = Integer.parseInt(System.getenv().getOrDefault("RANDOM_CASES", "500"));
    private static final int SOURCE_ROWS = 600;
    /** The key m of each row. 0 is written as NULL. */
    private static final List<IntUnaryOperator> SKEWS = List.of(i -> i % 10 > 0 ? 1 : i / 10 % 5,
        i -> Integer.numberOfTrailingZeros(i + 1) % 5, i -> i % 4 + 1, i -> i % 3 > 0 ? 0 : i % 4,
        i -> i * i / 90_000);
    private static final List<String> QUERIES = List.of("select id, v, m from $s",
        "select id, v, m from $s where id % 7 > 0 and (m is null or m <> -2)",
        "select id, v, m from $s union all select -id - 1, v, m from $s where id < 200",
        "select id, name v, s.m from $s s left join names on s.id % 5 = names.n",
        "select id * 2 + place id, word v, m from $s lateral view posexplode(split(v, ' ')) w as place, word",
        "select id, max(v) v, m from $s group by id, m",
        "select id, string(rank() over (partition by m order by id)) v, m from $s");

    private final List<String> sources = new ArrayList<>();
    private SplittableRandom random;
    private int rewritten;
    private int redrawn;
    private boolean stockRan;

    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("tez.runtime.io.sort.mb", "8")).start(Sandbox.QUICK);
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Each skew as text with no statistics, as ORC, and partitioned by the key. */
    private void createSources() throws Exception {
        hive.sql("create external table names as select posexplode(array('a', 'b', 'é')) as (n, name)");
        for (IntUnaryOperator skew : SKEWS) {
            String text = source("id int, v string, m int", SOURCE_ROWS, i -> i + "\tvalue " + i + "\t"
                + (skew.applyAsInt(i) == 0 ? "\\N" : -skew.applyAsInt(i)));
            sources.add(text);
            sources.add(create("create external table $t stored as orc as select * from " + text));
            sources.add(create("create external table $t (id int, v string) partitioned by (m int) stored "
                + "as parquet; insert into $t select * from " + text));
        }
    }

    private String lie() {
        return " update statistics set ('numRows'='" + any(0, 1, 50, 600, 100_000) + "');";
    }

    private String sourceWithWrongStatistics() throws Exception {
        int index = random.nextInt(sources.size());
        String alter = "alter table " + sources.get(index);
        if (index % 3 == 1) {
            hive.sql(alter + lie() + alter + " update statistics for column m set ('numDVs'='" + any(1, 4, 40)
                + "', 'numNulls'='" + any(0, 590) + "')");
        } else if (index % 3 == 2) {
            hive.sql(alter + " partition (m='-1')" + lie());
        }
        return sources.get(index);
    }

    private String table(String keys) {
        String kind = any("external", "external", "'insert_only'", "'default'");
        boolean acid = kind.equals("'default'");
        String order = acid ? "" : any("", "sorted by (id)", "sorted by (id desc)");
        return "create " + (kind.equals("external") ? kind : "") + " table $t (id int, v string) "
            + "partitioned by (" + keys + ") "
            + any("", "clustered by (id) " + order + " into " + any(1, 2, 3) + " buckets")
            + " stored as " + (acid ? "orc" : any("orc", "parquet", "textfile")) + (kind.equals("external")
            ? "" : " tblproperties ('transactional'='true', 'transactional_properties'=" + kind + ")") + ";";
    }

    @Override
    Run runOff(String sql) throws Exception {
        Run run = super.runOff(sql);
        stockRan = true;
        return run;
    }

    /** A statement that stock Hive fails has no yardstick, so another is drawn. */
    private void runCase(int seed) throws Exception {
        random = new SplittableRandom(seed);
        for (int draws = 0; !drawAndCompare(); redrawn++) {
            assertTrue(draws++ < 5, "stock Hive fails every statement");
        }
        assertFalse(Files.readString(server.decisionsFile()).contains("\"outcome\":\"error\""));
    }

    private boolean drawAndCompare() throws Exception {
        String[] type = any(KeysTest.TYPES);
        boolean fixed = random.nextInt(4) == 0;
        boolean second = random.nextInt(4) == 0;
        String ddl = table((fixed ? "zone string, " : "") + "k " + type[0] + (second ? ", odd int" : ""));
        if (!fixed && !second && random.nextInt(3) == 0) {
            String key = hive.sql("select cast(" + type[1] + " as " + type[0] + ") from (select "
                + any(-1, -3) + " m) one").get(0);
            ddl += "insert into $t values (-9999, 'old', '" + key + "'); alter table $t partition (k='" + key
                + "')" + lie();
        }
        String insert = "insert " + any("into", "overwrite") + " table $t partition ("
            + (fixed ? "zone='a/b', " : "") + "k" + (second ? ", odd" : "") + ") select id, v, cast("
            + type[1] + " as " + type[0] + ") k" + (second ? ", id % 2" : "") + " from ("
            + QUERIES.get(random.nextInt(QUERIES.size())).replace("$s", sourceWithWrongStatistics()) + ") q"
            + any("", "", "", "", " distribute by k", " order by id");
        String settings = "set ballast.reducers=" + any(2, 3, 3, 4) + "; set ballast.sample.bytes="
            + any("", "", "", "0") + "; set hive.vectorized.execution.enabled=" + random.nextBoolean()
            + "; set hive.auto.convert.join=" + random.nextBoolean()
            + "; set hive.stats.column.autogather=" + (random.nextInt(5) == 0) + ";"
            + (random.nextInt(3) > 0 ? Sandbox.sortAlways()
            : "reset hive.optimize.sort.dynamic.partition.threshold");
        hive.sql("set ballast.mode=apply;" + settings);
        stockRan = false;
        try {
            rewritten += twins(ddl, insert).text("outcome").equals("applied") ? 1 : 0;
        } catch (SQLException | AssertionError e) {
            if (stockRan) {
                throw new AssertionError(settings + "; " + ddl + " " + insert + ": " + e, e);
            }
        }
        return stockRan;
    }

    @TestFactory
    Stream<DynamicTest> offAndOnGiveOneTable() throws Exception {
        createSources();
        return Stream.concat(IntStream.range(FIRST, FIRST + CASES)
            .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> runCase(seed))),
            Stream.of(DynamicTest.dynamicTest("at least half were rewritten", () -> {
                System.out.println("         " + rewritten + " of " + CASES + ", after " + redrawn
                    + " that stock Hive failed");
                assertTrue(2 * rewritten >= CASES);
            })));
    }
}
