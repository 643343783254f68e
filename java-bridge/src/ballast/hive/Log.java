package ballast.hive;

import ballast.host.Host;
import ballast.host.Site;
import ballast.host.Trouble;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The decision log, and the plain lines beside it. docs/log.md gives the format. */
final class Log {
    static final int VERSION = 1;

    private static final Logger DECISIONS = LoggerFactory.getLogger("ballast.decisions");
    private static final Logger FAULTS = LoggerFactory.getLogger(Hooks.NAME);
    private static final Set<Class<?>> TRACED = ConcurrentHashMap.newKeySet();

    private Log() {
    }

    /** Writes the record and the lines of a reply. */
    static void reply(JsonNode reply) {
        if (reply.has("record")) {
            Meter.outcome(reply.at("/record/outcome").asText());
            record((ObjectNode) reply.get("record"));
        }
        reply.path("lines").forEach(line -> line(line.asText()));
    }

    static void record(ObjectNode record) {
        ObjectNode stamped = Host.JSON.createObjectNode().put("version", VERSION)
            .put("time", Instant.now().toString());
        DECISIONS.info("{}", stamped.<JsonNode>setAll(record));
    }

    /** The console's logger is the one that HiveServer2 also sends to Beeline. */
    static void line(String line) {
        SessionState.getConsole().printInfo(line);
    }

    /** A reply such as the library gives for an error, for one that happened outside it. */
    static ObjectNode error(String queryId, String table, int reducers, boolean reshaped, Throwable failure) {
        String cause = Trouble.describe(failure);
        ObjectNode reply = Host.JSON.createObjectNode();
        reply.putObject("record").put("query_id", queryId).put("table", table)
            .put("outcome", "error").put("cause", "error").put("reason", cause)
            .put("evidence", "none").put("reducers", reducers).putArray("advice");
        reply.putArray("lines").add("Ballast: " + table + ": "
            + (reshaped ? "runs in the shape that Ballast gave it, with no further change" : "left as it is")
            + ", after an error: " + cause + ".");
        if (!(failure instanceof Trouble || failure.getCause() instanceof Trouble)) {
            trace(failure);
        }
        return reply;
    }

    /** A stack trace once for each kind of failure: one that strikes every query would flood. */
    static void trace(Throwable failure) {
        if (TRACED.add(failure.getClass())) {
            Throwable bare = new Throwable(failure.getClass().getName());
            bare.setStackTrace(failure.getStackTrace());
            FAULTS.warn("Ballast failed, and the statement runs without it",
                Site.logsValues() ? failure : bare);
        }
    }
}
