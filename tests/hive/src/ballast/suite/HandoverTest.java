package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ballast.sandbox.MiniCluster;
import ballast.sandbox.ObjectStore;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The renames of the staging folder that `load` spares on S3A. LaneFaultsTest has tasks that run twice. */
@Tag("store")
class HandoverTest extends HiveCase {
    static final String SPARED = "Ballast spares (\\d+) renames";

    private static final String TABLE = "create external table $t (id int, v string) partitioned by ";

    @BeforeAll
    static void needStore() {
        assumeTrue(ObjectStore.WANTED);
    }

    private Twins assertSpared(int renames, String ddl, String insert) throws Exception {
        long before = logged(SPARED);
        Twins twins = twins(ddl, insert.replace("$s", skewed));
        assertEquals(renames, logged(SPARED) - before);
        assertEquals(twins.stock().columnStatistics(), twins.routed().columnStatistics());
        LaneCase.assertNoStrayFile(sandbox, twins.offTable(), twins.table(), twins.routed());
        return twins;
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', value = {
        "(k string) stored as orc | into $t select id, v, k from $s",
        "(k string) stored as parquet | overwrite table $t select id, v, k from $s",
        "(n int) clustered by (id) into 3 buckets stored as orc | into $t select id, v, n from $s",
        "(n int, k string) | overwrite table $t select id, v, n, k from $s",
        "(n int); insert into $t values (1, NULL, 0), (2, NULL, 77) | into $t select id, v, n from $s",
        "(n int); insert into $t values (1, NULL, 0) | overwrite table $t select id, v, n from $s",
        "(n int); set hive.exec.compress.output=true | into $t select id, v, n from $s"})
    void theTableIsTheSame(String layout, String insert) throws Exception {
        assertSpared(2, TABLE + layout, "insert " + insert);
    }

    @Test
    void aStaticKeyAMergeOrASecondInsertKeepsHivesRenames() throws Exception {
        assertSpared(0, TABLE + "(d int, n int)",
            "insert into $t partition (d=1, n) select id, v, n from $s");
        String other = create(TABLE + "(n int)");
        assertSpared(0, TABLE + "(n int)", "from $s insert into $t select id, v, n insert into " + other
            + " select id, v, n where id < 99");
        hive.sql("set hive.merge.tezfiles=true");
        assertSpared(0, TABLE + "(n int)", "insert into $t select id, v, n from $s");
    }

    @Test
    void noRowOrAFailureLeavesNoFile() throws Exception {
        String table = create(TABLE + "(n int)");
        String insert = "insert into " + table + " select id, v, n from " + skewed;
        hive.sql(insert + " where id < 0");
        assertThrows(SQLException.class, () -> hive.sql(insert + " where assert_true(id < 11000) is null"));
        assertEquals(List.of(), hive.sql("show partitions " + table));
        assertEquals(List.of(), ObjectStore.shared().list(sandbox, table));
    }

    @Test
    void aMasterThatHasRestartedKeepsHivesRenames() throws Exception {
        try (MiniCluster cluster = new MiniCluster(3072)) {
            Map<String, String> site = cluster.site(Sandbox.QUICK);
            site.remove("hive.metastore.warehouse.dir");
            site.put("tez.test.recovery-service-class",
                "org.apache.tez.dag.history.recovery.RecoveryService");
            try (Sandbox server = new Sandbox(site).start(Sandbox.QUICK); Session onYarn = server.connect()) {
                String insert = "insert into t values (1, 'a', 1), (2, 'b', 2)";
                onYarn.sql(TABLE.replace("$t", "t") + "(n int); " + insert);
                assertEquals(1, Pattern.compile(SPARED).matcher(server.hiveLog()).results().count());
                // Tez does not always recover a master that had no job, so this one is held in its mapper.
                FutureTask<?> slow = new FutureTask<>(() -> onYarn.sql("insert into t select id, "
                    + "reflect('java.lang.Thread', 'sleep', 6000L + id), n from t"));
                new Thread(slow).start();
                Thread.sleep(10_000);
                assertEquals(1, cluster.killMasters());
                slow.get(3, TimeUnit.MINUTES);
                assertEquals(List.of("1", "1", "2", "2"), onYarn.sql("select id from t").stream().sorted()
                    .toList());
                assertEquals(1, Pattern.compile(SPARED).matcher(server.hiveLog()).results().count());
                assertEquals(List.of("000000_0", "000000_1000"), ObjectStore.shared().list(server, "t")
                    .stream().map(file -> file.replaceAll(".*/", "")).distinct().sorted().toList());
            }
        }
    }

    /** Stock Hive writes them 5 times. */
    @Test
    void theStoreWritesTheBytesThreeTimes() throws Exception {
        double[] bytes = new double[2];
        for (int on = 0; on < 2; on++) {
            String table = create(TABLE + "(n int)");
            hive.sql("set ballast.mode=" + (on > 0 ? "apply" : "off"));
            long before = ObjectStore.shared().bytesWritten();
            hive.sql("insert into " + table + " select id, sha2(v, 512), 1 + id % 2 from " + skewed);
            bytes[on] = ObjectStore.shared().bytesWritten() - before;
        }
        assertEquals(3, 5 * bytes[1] / bytes[0], 0.5);
    }
}
