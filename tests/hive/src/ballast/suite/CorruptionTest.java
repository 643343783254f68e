package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.server.NaiveHook;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The ways to ruin a table with no error, without Ballast. Its guards exist because these pass, and each
 * shows that the comparison of the off-and-on tests would notice.
 */
class CorruptionTest extends HiveCase {
    private static final String BUCKETED = "create external table $t (id int, v string) partitioned by "
        + "(k string) clustered by (id) into 4 buckets";
    private static final String THRESHOLD = "hive.optimize.sort.dynamic.partition.threshold";

    private String table;

    @BeforeEach
    void createTarget() throws Exception {
        hive.sql("set ballast.mode=off; set hive.stats.column.autogather=false; set " + THRESHOLD + "=1");
        // Two writers that commit one file at the same moment fail with an error instead.
        hive.sql("set tez.am.inline.task.execution.max-tasks=1");
        table = create(BUCKETED);
    }

    /** What the table should hold, from the plan in which each bucket has a reducer. */
    private Snapshot sound(String from) throws Exception {
        String stock = create(BUCKETED);
        hive.with(Map.of(THRESHOLD, "-1"),
            () -> hive.run("insert overwrite table " + stock + " select id, v, k from " + from));
        hive.sql("set " + THRESHOLD + "=1");
        return snapshot(stock);
    }

    private static AssertionError assertNoticed(Snapshot sound, Snapshot broken) {
        assertSame(sound, sound);
        return assertThrows(AssertionError.class, () -> assertSame(sound, broken));
    }

    private Run insert(String route, int reducers, String from) throws Exception {
        hive.sql("set hive.exec.pre.hooks=" + NaiveHook.class.getName() + "; set naive.reducers=" + reducers
            + "; set " + NaiveHook.ROUTE + "=" + route);
        Run run = hive.run("insert overwrite table " + table + " select id, v, k from " + from, row -> { });
        hive.sql("set hive.exec.pre.hooks=");
        return run;
    }

    private String aliases(String... keys) throws Exception {
        return source("id int, v string, k string", ROWS, i -> i + "\tv\t" + keys[i / 7 % keys.length]);
    }

    private void assertRowsLost(Snapshot sound, Run run) throws Exception {
        assertEquals(null, run.failure());
        Snapshot broken = snapshot(table);
        assertEquals(ROWS, sound.allRows().size());
        assertTrue(broken.allRows().size() < ROWS, "survivors: " + broken.allRows().size());
        assertNoticed(sound, broken);
    }

    @Test
    void aHookCanSetThePartitionerAndTheReducerCount() throws Exception {
        assertArrayEquals(new long[] {0, 0, ROWS}, insert("last", 3, skewed).writers(table));
        assertSame(sound(skewed), snapshot(table));
    }

    @Test
    void twoWritersOfOneBucketLoseRows() throws Exception {
        assertRowsLost(sound(skewed), insert("row", 2, skewed));
    }

    @Test
    void nullAndEmptyRoutedApartLoseRows() throws Exception {
        String source = aliases("\\N", "");
        assertRowsLost(sound(source), insert("null", 2, source));
    }

    private Snapshot rewrite(Path file, List<String> lines) throws Exception {
        Files.write(file, lines);
        return snapshot(table);
    }

    /** Each leaves the names of the files, and the count of rows in each, as they were. */
    @Test
    void aChangedValueOrOrderOrStatisticIsNoticed() throws Exception {
        table = create(BUCKETED.replace(" into", " sorted by (id) into"));
        hive.run("insert into " + table + " select id, v, k from " + skewed);
        Snapshot sound = snapshot(table);
        Path file = sandbox.home().resolve("warehouse/" + table + "/k=hot/000002_0");
        List<String> lines = Files.readAllLines(file);

        List<String> changed = new ArrayList<>(lines);
        changed.set(7, lines.get(7) + "x");
        assertNoticed(sound, rewrite(file, changed));
        List<String> swapped = new ArrayList<>(lines);
        Collections.swap(swapped, 7, 8);
        assertTrue(assertNoticed(sound, rewrite(file, swapped)).getMessage().contains("order"));
        assertSame(sound, rewrite(file, lines));
        hive.sql("alter table " + table + " partition (k='hot') update statistics set ('numRows'='9599')");
        assertNoticed(sound, snapshot(table));
    }

    /** TABLESAMPLE sees that the count of files is wrong, and reads them all. Bucket pruning does not. */
    @Test
    void moreReducersOnABucketLockedPlanHideRowsFromBucketPruning() throws Exception {
        String from = skewed + " where k in ('hot', 'a')";
        Snapshot sound = sound(from);
        hive.sql("set " + THRESHOLD + "=-1");
        insert("hash", 8, from);
        Snapshot broken = snapshot(table);
        assertEquals(sound.allRows(), broken.allRows());
        assertNoticed(sound, broken);
        assertEquals(2 * 8, broken.files);
        String some = "select count(*) from " + table + " where id in (1, 2, 3, 4, 6, 7, 8, 9)";
        assertEquals(List.of("8"), hive.sql("set hive.tez.bucket.pruning=false; " + some));
        assertNotEquals(List.of("8"), hive.sql("set hive.tez.bucket.pruning=true; " + some));
    }

    @Test
    void stockSortedShuffleLosesAliasesOfTheDefaultPartition() throws Exception {
        String source = aliases("\\N", "", "__HIVE_DEFAULT_PARTITION__");
        Snapshot sound = sound(source);
        hive.sql("set mapreduce.job.reduces=16");
        assertRowsLost(sound, hive.run("insert into " + table + " select * from " + source));
    }

    @Test
    void stockSortedShuffleCannotReopenABucket() throws Exception {
        hive.sql("set mapreduce.job.reduces=1");
        Run run = hive.run("insert into " + table + " select * from " + aliases("\\N", ""), row -> { });
        assertNotNull(run.failure());
        assertTrue(run.failure().getMessage().contains("NullPointerException"), run.failure()::getMessage);
    }

    @Test
    void thePerNodeLimitCountsBuckets() throws Exception {
        hive.sql("set hive.exec.max.dynamic.partitions.pernode=" + 2 * (COLD.size() + 1));
        assertTrue(insert("hash", 1, skewed).failure().getMessage().contains("20004"));
        assertEquals(List.of(), hive.sql("show partitions " + table));
    }
}
