package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.server.TezSessionWatcher;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Tez session outlives the statement that opens it, and takes its settings from that statement. */
@Tag("twins")
class TezSessionTest extends HiveCase {
    private static final String LIMIT = "hive.exec.max.dynamic.partitions";

    @Test
    void aChangedInsertOpensItWithNoSettingOfBallasts() throws Exception {
        String insert =
            "insert overwrite table " + create(PLAIN) + " partition (k) select id, k from " + skewed;
        hive.sql(insert); // as evidence, a last run has the limits raised
        disconnect();
        connect();
        // Without its auxiliary jars, the job has to be sent Ballast's.
        hive.sql(Sandbox.sortAlways() + "; set hive.aux.jars.path=; set hive.exec.post.hooks="
            + TezSessionWatcher.class.getName());
        withoutLanes(); // it is a routing that brings the sorter
        JsonNode decision = hive.run(insert).decision();
        assertTrue(moves(decision).contains("route") && decision.path("limits").has(LIMIT),
            decision::toString);
        List<String> settings = Files.readAllLines(sandbox.home().resolve("log/tez-session"));
        assertEquals(List.of(), settings.stream()
            .filter(line -> line.matches("\\S+ (tmpjars=.*|\\S+=ballast\\.task\\..*)")).toList());
        assertTrue(settings.containsAll(List.of("master " + LIMIT + "=1000", "next " + LIMIT + "=1000")));
    }
}
