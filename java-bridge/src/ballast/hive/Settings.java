package ballast.hive;

import ballast.host.Decider;
import ballast.host.Host;
import ballast.host.Site;
import ballast.host.Trouble;
import ballast.version.Vars;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Gathers the session's settings and the admin's. The library parses and checks them. */
final class Settings {
    private static final String PREFIX = "ballast.";
    private static final String MIN_BYTES = "ballast.min.bytes";
    private static final String CEILING = "ballast.max.partitions";

    private static volatile Pair<String, Long> lastMinBytes = Pair.of("", 0L);

    final long minBytes;
    final long timeoutMillis;

    private final ObjectNode request = Host.JSON.createObjectNode().put("version", Log.VERSION);

    /** Fails if a setting is bad, or the library cannot be loaded. */
    Settings(HiveConf conf) throws IOException, Trouble {
        request.put("query_id", conf.getVar(Vars.QUERY_ID));
        ObjectNode session = request.putObject("settings");
        copy(conf, session);
        if (!SessionState.get().getOverriddenConfigurations().containsKey(CEILING)
            && Objects.equals(conf.get(CEILING), Site.first().get(CEILING))) {
            session.remove(CEILING); // it is the admin's, from when the server started
        }
        copy(Site.current(), request.putObject("server_settings"));
        JsonNode reply = Decider.ask(request);
        if (reply.has("record")) {
            throw new Trouble(reply.at("/record/reason").asText());
        }
        minBytes = reply.path("min_bytes").asLong();
        timeoutMillis = reply.path("timeout_ms").asLong();
    }

    /** Gathering all the settings takes a hundredth of a plain query's compilation. This is quicker. */
    static long minBytes(HiveConf conf) throws IOException, Trouble {
        String spelling = conf.get(MIN_BYTES) + "/" + Site.current().get(MIN_BYTES);
        Pair<String, Long> known = lastMinBytes;
        if (!known.getKey().equals(spelling)) {
            known = Pair.of(spelling, new Settings(conf).minBytes);
            lastMinBytes = known;
        }
        return known.getValue();
    }

    private static void copy(Configuration conf, ObjectNode json) {
        new TreeMap<>(conf.getPropsWithPrefix(PREFIX))
            .forEach((name, value) -> json.put(PREFIX + name, value));
    }

    /** What every request begins with. */
    ObjectNode newRequest() {
        return request.deepCopy();
    }

    /** Whether the admin's lists keep Ballast out of statements that write the table. */
    boolean excludes(Table target) throws IOException, Trouble {
        return Decider.ask(newRequest().put("target", target.getFullyQualifiedName())).has("excluded");
    }

    /** This must work without the library. */
    static boolean isOff(Configuration conf) {
        return "off".equalsIgnoreCase(conf.getTrimmed("ballast.mode"))
            || "false".equalsIgnoreCase(Site.current().getTrimmed("ballast.enabled"));
    }

    static boolean namesHook(HiveConf conf, ConfVars hooks) {
        return conf.getTrimmedStringCollection(hooks.varname).contains(Hooks.NAME);
    }

    /** By SET, in the JDBC URL, or for this statement alone. */
    static boolean isSetByUser(HiveConf conf, ConfVars name) {
        return SessionState.get().getOverriddenConfigurations().containsKey(name.varname)
            || !HiveConf.getVarWithoutType(conf, name).equals(HiveConf.getVarWithoutType(Site.first(), name));
    }

    static boolean isLoweredByUser(HiveConf conf, ConfVars name) {
        return number(conf, name) < number(Site.first(), name);
    }

    static long number(Configuration conf, ConfVars name) {
        return Long.parseLong(HiveConf.getVarWithoutType(conf, name).trim());
    }
}
