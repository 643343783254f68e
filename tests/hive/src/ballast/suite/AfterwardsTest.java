package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A table that Ballast has loaded is as small, reads alike and can be changed alike. */
@Tag("twins")
class AfterwardsTest extends HiveCase {
    private static final int EVENTS = 120_000;

    private long bytes(String table) {
        return FileUtils.sizeOfDirectory(sandbox.home().resolve("warehouse/" + table).toFile());
    }

    /** In two loads, the partitions' sizes are reversed, so packing would give them other writers. */
    @Test
    void aFullAcidTableTakesDeletesAndUpdates() throws Exception {
        planOneReducer(); // stock Hive 3's DELETE fails on what several have loaded
        hive.sql(Sandbox.sortAlways() + "; set hive.stats.column.autogather=false");
        String table = create("create table $t (id int, v string) partitioned by (k string) stored as orc "
            + "tblproperties ('transactional'='true')");
        for (String keys : List.of("aaaabbbccd", "ddddcccbba")) {
            int rows = keys.startsWith("a") ? ROWS / 3 : ROWS;
            JsonNode decision = hive.run("insert into " + table + " partition (k) select id, uuid(), k from "
                + source("id int, k string", rows, i -> i + "\t" + keys.charAt(i % 10))).decision();
            assertEquals(Sandbox.routesAcid(false), rewrites(decision), decision::toString);
        }
        hive.sql(RandomDraw.SORT_BY_DEFAULT); // stock Hive 3's DELETE fails with the sorted shuffle
        hive.sql("set ballast.mode=off; delete from " + table + " where id < 100; update " + table
            + " set v = 'new' where id < 200");
        assertEquals(List.of(ROWS + ROWS / 3 - 200 + "\t200"),
            hive.sql("select count(*), count(if(v = 'new', 1, null)) from " + table));
    }

    @ParameterizedTest(name = "a table that skips a {0} line in each file keeps its files")
    @ValueSource(strings = {"header", "footer"})
    void skippedLines(String kind) throws Exception {
        hive.sql(Sandbox.sortAlways());
        JsonNode decision = explain("insert into " + create(PLAIN + " tblproperties ('skip." + kind
            + ".line.count'='1')") + " partition (k) select id, k from " + skewed);
        assertEquals("declined", outcome(decision), decision::toString);
        assertTrue(decision.get("reason").asText().contains("skip." + kind), decision::toString);
    }

    /** An event log in time order, with 20 events to a visit. */
    @Tag("slow")
    @Tag("disk")
    @ParameterizedTest(name = "rows that came in order stay together, from splits of {0} bytes")
    @ValueSource(ints = {500_000, 50_000_000})
    void orderedRows(int split) throws Exception {
        String events = source("id int, visit string, k string", EVENTS, i -> {
            SplittableRandom visit = new SplittableRandom(i / 20);
            return "%d\t%016x%016x\t%s".formatted(i, visit.nextLong(), visit.nextLong(),
                visit.nextInt(10) > 0 ? "hot" : "k" + i / 20 % 3);
        });
        hive.sql(Sandbox.sortAlways() + "; set hive.stats.column.autogather=false; set tez.grouping.min-size="
            + split + "; set tez.grouping.max-size=" + split
            + "; set mapreduce.input.fileinputformat.split.maxsize=" + split);
        String ddl =
            "create external table $t (id int, visit string) partitioned by (k string) stored as orc";
        for (String off : List.of("", "lanes")) {
            hive.sql("set ballast.moves.off=" + off);
            Twins twins = twins(ddl, "insert into $t select * from " + events).assertBalanced(1.25);
            assertTrue(bytes(twins.table()) <= 1.10 * bytes(twins.offTable()),
                bytes(twins.table()) + " bytes against " + bytes(twins.offTable()) + " without " + off);
        }
    }
}
