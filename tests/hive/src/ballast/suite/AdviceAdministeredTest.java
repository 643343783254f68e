package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.MaskingAuthorizer;
import ballast.server.SecretRedactor;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Advice on a server with masks, a query redactor and a silenced rule. */
@Tag("slow")
class AdviceAdministeredTest {
    private static Sandbox server;
    private static Session session;

    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("hive.security.authorization.enabled", "true",
            "hive.security.authorization.manager", MaskingAuthorizer.class.getName(),
            "hive.exec.query.redactor.hooks", SecretRedactor.class.getName(),
            "ballast.advice.silence", "static-key", "ballast.min.bytes", "0")).start(Sandbox.QUICK);
        session = server.connect();
        session.sql("""
            CREATE EXTERNAL TABLE masked_adv (id int) PARTITIONED BY (k string);
            CREATE EXTERNAL TABLE adv_open (id int) PARTITIONED BY (k string);
            INSERT INTO adv_open VALUES (1, 'alpha'), (2, 'omega');
            INSERT INTO masked_adv SELECT * FROM adv_open
            """);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static void assertSpeaksWithout(String hidden, String rule, String sql) throws Exception {
        Run run = session.run("EXPLAIN " + sql);
        List<JsonNode> pieces = AdviceBaseTest.advice(run.records());
        assertEquals(List.of(rule), AdviceBaseTest.rules(pieces));
        assertEquals(List.of(), AdviceBaseTest.statements(pieces.get(0)));
        assertFalse((pieces + " " + run.lines()).contains(hidden), run.lines().toString());
    }

    @Test
    void aMaskedPartitionIsNotNamed() throws Exception {
        assertSpeaksWithout("omega", "partition-filter", "SELECT sum(id) FROM masked_adv");
    }

    @Test
    void aRedactedStatementIsNotQuoted() throws Exception {
        assertSpeaksWithout("secret", "partition-filter", "SELECT sum(id), 'secret' FROM adv_open");
    }

    @Test
    void aSessionCannotLiftTheAdminsSilence() throws Exception {
        session.sql("SET ballast.advice.silence=load-bound");
        Run run = session.run("EXPLAIN INSERT INTO masked_adv SELECT id, 'a' FROM adv_open");
        assertEquals(List.of(), AdviceBaseTest.advice(List.of(run.decision())));
    }
}
