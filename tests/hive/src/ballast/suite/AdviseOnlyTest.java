package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Where nothing proves a change safe, Ballast changes no plan and no limit. */
class AdviseOnlyTest extends HiveCase {
    private void assertOnlyAdvises(String ddl, String why) throws Exception {
        String insert = "insert into " + create(ddl) + " select id, k from " + skewed;
        JsonNode decision = explain(insert);
        assertNotEquals("applied", outcome(decision));
        assertTrue(decision.get("reason").asText().contains(why), decision::toString);
        List<String> plan = hive.plan(insert);
        hive.sql("set ballast.mode=off");
        assertEquals(hive.plan(insert), plan);
    }

    @Tag("slow")
    @Test
    void aStorageHandler() throws Exception {
        assertOnlyAdvises(PLAIN + " stored by 'org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler'",
            "storage handler");
        hive.sql("set ballast.mode=apply");
        String flat = create("create external table $t (id int) stored by "
            + "'org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler'");
        Run run = hive.run("explain insert into " + flat + " select id from " + skewed);
        assertEquals("declined", outcome(run.decision()));
        assertFalse(run.lines().isEmpty());
    }
}
