package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.SessionClientOnly;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stand-ins for vendors' builds of Hive: another version string, or a class that has been altered. */
@Tag("slow")
class BuildsTest {
    /** A sandbox in whose copy of a class one name or text is another. A class file has each just once. */
    private static Sandbox altered(String name, String before, String after) throws Exception {
        String code = new String(IOUtils.resourceToByteArray("/" + name.replace('.', '/') + ".class"),
            StandardCharsets.ISO_8859_1);
        String changed = code.replace("\0" + (char) before.length() + before, "\0" + (char) after.length()
            + after);
        assertNotEquals(code, changed);
        return new Sandbox(Map.of()).patch(name, changed.getBytes(StandardCharsets.ISO_8859_1));
    }

    /** Loads a hot partition, checks the rows, and returns the decision. */
    private static JsonNode load(Sandbox sandbox) throws Exception {
        try (Session hive = sandbox.start(Sandbox.QUICK).connect()) {
            hive.sql("set ballast.min.bytes=0; set ballast.file.cost.bytes=0; set ballast.slots=8;"
                + "set tez.grouping.min-size=9000; set mapreduce.input.fileinputformat.split.maxsize=9000;"
                + "create external table t (id int) partitioned by (k int) stored as orc;"
                + "create external table s as select posexplode(split(space(5999), ' ')) as (id, v)");
            Run run = hive.run("insert into t select id, if(id % 10 > 0, 0, id % 70) k from s distribute "
                + "by k");
            assertEquals(hive.sql("select id from s order by id"), hive.sql("select id from t order by id"));
            return run.decision();
        }
    }

    /** The second has Hive 4's classes, as Cloudera's Hive 3 has many of them. */
    @ParameterizedTest(name = "Hive {0}")
    @CsvSource({"4.0.1-amzn-3, applied", "3.1.3000.7.1.9.0-387, applied", "5.0.0, advised"})
    void aVersionIsJudgedByItsLine(String version, String outcome) throws Exception {
        try (Sandbox sandbox = altered("org.apache.hive.common.package-info", "4.0.1", version)) {
            JsonNode decision = load(sandbox);
            assertEquals(outcome, HiveCase.outcome(decision), decision::toString);
            assertEquals(version.startsWith("5."), decision.get("reason").asText().contains(version));
            assertEquals("sort", HiveCase.moves(decision).get(0));
        }
    }

    @Test
    void aMoveThatLacksAMethodIsOffAndTheOthersWork() throws Exception {
        String sink = FileSinkOperator.class.getName();
        try (Sandbox sandbox = altered(sink, "getCounterName", "nameCounter")) {
            JsonNode decision = load(sandbox);
            assertEquals("this build of Hive lacks " + sink + ".getCounterName",
                HiveCase.candidate(decision, "sort", "lanes").get("refused").asText());
            assertEquals(List.of("sort", "route"), HiveCase.shaping(decision));
        }
    }

    @Test
    void usersMaySetBallastsSettingsUnderSqlStandardAuthorization() throws Exception {
        String authorization = "org.apache.hadoop.hive.ql.security.";
        try (Sandbox sandbox = new Sandbox(Map.of("hive.security.authorization.enabled", "true",
            "hive.security.authorization.manager",
            authorization + "authorization.plugin.sqlstd.SQLStdHiveAuthorizerFactory",
            "hive.security.authenticator.manager", authorization + "SessionStateUserAuthenticator"))
            .start(Sandbox.QUICK); Session hive = sandbox.connect()) {
            assertThrows(SQLException.class, () -> hive.sql("set some.other.name=1"));
            hive.sql("set ballast.min.bytes=0; set ballast.reducers=3; set ballast.file.cost.bytes=0;"
                + "create table s (id int, k int); insert into s values (1, 1), (2, 2), (3, 3);"
                + "create table t (id int) partitioned by (k int)");
            Run run = hive.run("insert into t select * from s distribute by k");
            assertEquals("applied", HiveCase.outcome(run.decision()), run.decision()::toString);
            assertEquals(3, run.writers("t").length);
        }
    }

    /** Glue's catalog takes the place of the client that Hive's own class gives, and of no other. */
    @Test
    void theMetastoreIsReachedThroughTheClientThatHiveGives() throws Exception {
        try (Sandbox sandbox = new Sandbox(Map.of("metastore.filter.hook",
            SessionClientOnly.class.getName()))) {
            JsonNode decision = load(sandbox);
            assertEquals("applied", HiveCase.outcome(decision), decision::toString);
            assertTrue(sandbox.hiveLog().contains(SessionClientOnly.SAYS));
        }
    }
}
