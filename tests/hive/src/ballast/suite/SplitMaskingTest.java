package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.MaskingAuthorizer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Split plans on a server whose authorizer masks columns and filters rows. */
@Tag("slow")
class SplitMaskingTest {
    @Test
    void onlyAMaskThatAppliesStopsASplit() throws Exception {
        try (Sandbox server = new Sandbox(Map.of("hive.security.authorization.enabled", "true",
            "hive.security.authorization.manager", MaskingAuthorizer.class.getName())).start(Sandbox.QUICK);
             Session hive = server.connect()) {
            hive.sql("""
                SET ballast.min.bytes=0; SET ballast.split=apply; SET ballast.reducers=4;
                SET hive.stats.column.autogather=false;
                SET hive.exec.reducers.bytes.per.reducer=1000000000; SET ballast.file.cost.bytes=0;
                SET hive.optimize.sort.dynamic.partition.threshold=1;
                CREATE TABLE sp_open (id int) PARTITIONED BY (k string);
                CREATE TABLE sp_t LIKE sp_open;
                CREATE TABLE sp_u LIKE sp_open;
                INSERT INTO sp_open VALUES (1, 'cold'), (2, 'hot'), (3, 'warm')""");
            Run open = hive.run("INSERT INTO sp_u SELECT * FROM sp_open");
            assertTrue(open.decisions().get(0).at("/split/applied").asBoolean(), open::toString);
            assertEquals(List.of("1", "2", "3"), hive.sql("SELECT id FROM sp_u ORDER BY id"));

            hive.sql("ALTER TABLE sp_open RENAME TO masked_sp");
            Run masked = hive.run("INSERT INTO sp_t SELECT * FROM masked_sp");
            assertTrue(masked.decision().path("no_split").asText().contains("hidden"), masked::toString);
            assertFalse(masked.toString().contains("warm"), masked::toString);
            assertEquals(List.of("k=c", "k=h", "k=w"), hive.sql("SHOW PARTITIONS sp_t"));
        }
    }
}
