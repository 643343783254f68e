package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The other engine. Its local runner keeps no counters by task, so the files must show the routing. */
@Tag("twins")
@Tag("slow")
class MapReduceTest extends HiveCase {
    @BeforeEach
    void chooseEngine() throws Exception {
        hive.sql("set hive.execution.engine=mr; set hive.merge.mapfiles=false");
        fixReducers(); // this engine has no lanes, and leaves its own count open until the job starts
    }

    @ParameterizedTest(name = "a hot partition is spread, vectorized {0}")
    @ValueSource(booleans = {true, false})
    void spread(boolean vectorized) throws Exception {
        // This engine makes a mapper for any remainder, however small, and uneven mappers are cut less
        // evenly.
        hive.sql("set hive.vectorized.execution.enabled=" + vectorized + ";" + Sandbox.sortAlways());
        Twins twins = twins("create external table $t (id int) partitioned by (k string) stored as orc",
            "insert into $t partition (k) select id, k from " + skewed);
        assertEquals("applied", twins.text("outcome"), twins.decision()::toString);
        String files = "select count(*) from " + twins.table()
            + " where k = 'hot' group by input__file__name";
        hive.sql("set hive.execution.engine=tez");
        List<Integer> rows = hive.sql(files).stream().map(Integer::valueOf).toList();
        assertEquals(REDUCERS, rows.size());
        assertTrue(Collections.max(rows) < 1.25 * ROWS / REDUCERS, rows::toString);
    }

    @Test
    void bucketsArePacked() throws Exception {
        hive.sql(Sandbox.sortAlways());
        Twins twins = twins("create external table $t (id int) partitioned by (k string) clustered by (id) "
            + "sorted by (id) into 3 buckets", "insert into $t partition (k) select id, k from " + skewed);
        assertEquals(REDUCERS, twins.on().records().get(1).at("/actual/reducers").asInt());
    }

    @Test
    void aShuffleInASecondJobIsRoutedByAnEarlierLoad() throws Exception {
        // What that job reads does not exist yet, and counts as nothing.
        hive.sql("set ballast.min.bytes=0; set ballast.file.cost.bytes=0");
        hive.sql(Sandbox.sortAlways());
        String insert = "insert overwrite table $t partition (k) select id, max(k) from " + skewed
            + " group by id";
        Twins twins = twins("create external table $t (id int) partitioned by (k string);"
            + insert, insert);
        assertEquals("applied", twins.text("outcome"), twins.decision()::toString);
        assertTrue(twins.routed().files > twins.stock().files);
    }
}
