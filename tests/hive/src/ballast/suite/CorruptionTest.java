package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.server.NaiveHook;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The ways to ruin a table with no error, without Ballast. Its guards exist because these pass. */
class CorruptionTest extends HiveCase {
    private String table;

    @BeforeEach
    void createTarget() throws Exception {
        hive.sql("set ballast.mode=off; set hive.stats.column.autogather=false;"
            + "set hive.optimize.sort.dynamic.partition.threshold=1");
        // Two writers that commit one file at the same moment fail with an error instead.
        hive.sql("set tez.am.inline.task.execution.max-tasks=1");
        table = create("create external table $t (id int, v string) partitioned by (k string) "
            + "clustered by (id) into 4 buckets");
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

    private void assertRowsLost(Run run) throws Exception {
        assertEquals(null, run.failure());
        int survivors = snapshot(table).allRows().size();
        assertTrue(survivors < ROWS, "survivors: " + survivors);
    }

    @Test
    void aHookCanSetThePartitionerAndTheReducerCount() throws Exception {
        assertArrayEquals(new long[] {0, 0, ROWS}, insert("last", 3, skewed).writers(table));
        assertEquals(ROWS, snapshot(table).allRows().size());
    }

    @Test
    void twoWritersOfOneBucketLoseRows() throws Exception {
        assertRowsLost(insert("row", 2, skewed));
    }

    @Test
    void nullAndEmptyRoutedApartLoseRows() throws Exception {
        assertRowsLost(insert("null", 2, aliases("\\N", "")));
    }

    /** TABLESAMPLE sees that the count of files is wrong, and reads them all. Bucket pruning does not. */
    @Test
    void moreReducersOnABucketLockedPlanHideRowsFromBucketPruning() throws Exception {
        hive.sql("set hive.optimize.sort.dynamic.partition.threshold=-1");
        insert("hash", 8, skewed + " where k in ('hot', 'a')");
        Snapshot broken = snapshot(table);
        assertEquals(2 * 8, broken.files);
        String some = "select count(*) from " + table + " where id in (1, 2, 3, 4, 6, 7, 8, 9)";
        assertEquals(List.of("8"), hive.sql("set hive.tez.bucket.pruning=false; " + some));
        assertNotEquals(List.of("8"), hive.sql("set hive.tez.bucket.pruning=true; " + some));
    }

    @Test
    void stockSortedShuffleLosesAliasesOfTheDefaultPartition() throws Exception {
        hive.sql("set mapreduce.job.reduces=16");
        assertRowsLost(hive.run("insert into " + table + " select * from "
            + aliases("\\N", "", "__HIVE_DEFAULT_PARTITION__")));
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
