package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Column statistics that skip repeated values, and must come out the same. */
class QuickStatsTest extends HiveCase {
    /** Texts that differ only in their length, their first byte or their last; and a late, rare number. */
    private static String row(int i) {
        String text = switch (i / 3 % 4) {
            case 0 -> "\0".repeat(i % 17);
            case 1 -> (char) ('a' + i % 7) + "x".repeat(13 + i % 3);
            case 2 -> "é".repeat(7) + i % 11;
            default -> "\\N";
        };
        return i + "\t" + (i % 3001 == 3000 ? i : i % 5) + "\t" + (i % 4 - 1) * -0.0 + "\t" + text + "\t\\N\t"
            + (i % 5 > 0 ? "hot" : "k" + i / 5 % 40);
    }

    @Tag("twins")
    @ParameterizedTest(name = "the same sketches: {0}")
    @CsvSource(delimiter = '|', value = {"dynamic partitions | k | , k | 1000000",
        "a static partition | k=1 | | 1000000",
            "sketches that Hive writes out early, and uses again | k | , k | 4"})
    void sketchesAreTheSame(String what, String spec, String key, int entries) throws Exception {
        String source = source("id int, n bigint, d double, s string, nothing int, k string", ROWS,
            QuickStatsTest::row);
        hive.sql("set ballast.moves.off=route,sort; set hive.vectorized.groupby.maxentries=" + entries);
        Twins twins = twins("create external table $t (id int, n bigint, d double, s string, nothing int) "
            + "partitioned by (k string) stored as parquet", "insert into $t partition (" + spec
            + ") select id, n, d, s, nothing" + (key == null ? "" : key) + " from " + source);
        assertEquals(!Sandbox.isHive3(),
            twins.on().decisions().stream().anyMatch(decision -> moves(decision).contains("quick-stats")));
        if (!Sandbox.isHive3()) {
            Map<String, String> stock = twins.stock().columnStatistics();
            assertTrue(stock.size() >= 5 && stock.toString().contains("numDVs:49"), stock::toString);
            assertEquals(stock, twins.routed().columnStatistics());
        }
    }
}
