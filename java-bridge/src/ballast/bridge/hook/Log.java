package ballast.bridge.hook;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import ballast.bridge.read.Insert;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The decision log, and the plain lines beside it. docs/log.md gives the format. */
final class Log {
    private static final Logger DECISIONS = LoggerFactory.getLogger("ballast.decisions");

    private Log() {
    }

    /** {@code start} is when the hook was called, by {@link System#nanoTime}. */
    static void decision(JsonNode decision, long start) {
        Meter.add(decision.at("/record/outcome").asText(), 1);
        record(((ObjectNode) decision.get("record"))
            .put("millis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start)));
        decision.path("lines").forEach(line -> line(line.asText()));
    }

    static void record(ObjectNode record) {
        ObjectNode stamped = Json.MAPPER.createObjectNode().put("version", 1)
            .put("time", Instant.now().toString());
        DECISIONS.info("{}", stamped.<JsonNode>setAll(record));
    }

    /** The console's logger is the one that HiveServer2 also sends to Beeline. */
    static void line(String line) {
        SessionState.getConsole().printInfo(line);
    }

    /**
     * Makes up the decision for an error that the library could not report itself, in the library's format.
     */
    static ObjectNode error(HiveConf conf, Insert insert, Statement statement, Throwable failure) {
        String table = insert.table.getFullyQualifiedName();
        String cause = Trouble.describe(failure);
        ObjectNode decision = Json.MAPPER.createObjectNode();
        ObjectNode record = decision.putObject("record").put("query_id", conf.get("hive.query.id"))
            .put("table", table).put("outcome", "error").put("cause", "error").put("reason", cause)
            .put("evidence", "none").put("reducers", insert.reducers());
        Stream.of("moves", "candidates", "advice").forEach(record::putArray);
        decision.putArray("lines").add(Trouble.visible("Ballast: " + table + ": " + (statement.isReshaped()
            ? "runs in the shape that Ballast gave it, with no further change" : "left as it is")
            + ", after an error: " + cause + "."));
        return decision;
    }
}
