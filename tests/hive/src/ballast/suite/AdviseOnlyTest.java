package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Where nothing proves a change safe, Ballast changes no plan and no limit. */
class AdviseOnlyTest extends HiveCase {
    private void assertOnlyAdvises(String ddl, String why) throws Exception {
        String insert = "insert into " + create(ddl) + " select id, k from " + skewed;
        JsonNode decision = explain(insert);
        assertNotEquals("applied", decision.get("outcome").asText());
        assertTrue(decision.get("reason").asText().contains(why), decision::toString);
        List<String> plan = hive.plan(insert);
        hive.sql("set ballast.mode=off");
        assertEquals(hive.plan(insert), plan);
    }

    /** Only the plan is made: the sandbox has no daemons. */
    @Tag("slow")
    @Test
    void llapGetsOnlyMovesThatNeedNoClassOfBallasts() throws Exception {
        hive.sql("set hive.execution.mode=llap;"
            + "set hive.llap.execution.mode=all; set hive.llap.daemon.service.hosts=127.0.0.1");
        assertOnlyAdvises(PLAIN, "LLAP");
        hive.sql("set ballast.mode=apply; set ballast.reducers=; set ballast.file.cost.bytes=100MB;"
            + "set hive.optimize.sort.dynamic.partition.threshold=-1");
        JsonNode decision = explain("insert into " + create(PLAIN + " stored as orc") + " select id, k from "
            + skewed);
        assertEquals(List.of("merge"), moves(decision), decision::toString);
    }

    @Tag("slow")
    @Test
    void aStorageHandler() throws Exception {
        assertOnlyAdvises(PLAIN + " stored by 'org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler'",
            "storage handler");
    }
}
