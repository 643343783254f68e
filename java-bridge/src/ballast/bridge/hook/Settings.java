package ballast.bridge.hook;

import ballast.bridge.base.Json;
import ballast.bridge.base.Site;
import ballast.bridge.base.Trouble;
import ballast.bridge.host.Decider;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Collection;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Gathers the session's settings and the admin's. The library parses and checks them. */
final class Settings {
    private static final String PREFIX = "ballast.";
    private static final String MIN_BYTES = "ballast.min.bytes";

    private static volatile Pair<String, Long> lastMinBytes = Pair.of("", 0L);

    final long minBytes;
    final long timeoutMillis;
    /** The names of Hive's settings that the library reads. */
    final JsonNode wanted;

    private final ObjectNode request;

    /** Fails if a setting is bad, or the library cannot be loaded. */
    Settings(HiveConf conf) throws IOException, Trouble {
        request = begin(conf);
        ObjectNode session = request.putObject("settings");
        Stream.of(conf, Site.current()).flatMap(all -> all.getPropsWithPrefix(PREFIX).keySet().stream())
            .map(name -> PREFIX + name).sorted()
            .filter(name -> value(conf, name) != null).forEach(name -> session.put(name, value(conf, name)));
        ObjectNode server = request.putObject("server_settings");
        new TreeMap<>(Site.current().getPropsWithPrefix(PREFIX))
            .forEach((name, value) -> server.put(PREFIX + name, value));
        JsonNode reply = Decider.ask(newRequest("settings"));
        Trouble.unless(!reply.has("error"), reply.path("error").asText());
        wanted = reply.path("hive_settings");
        minBytes = reply.path("min_bytes").asLong();
        timeoutMillis = reply.path("timeout_ms").asLong();
    }

    private static ObjectNode begin(HiveConf conf) {
        return Json.MAPPER.createObjectNode().put("version", 2).put("query_id", conf.get("hive.query.id"));
    }

    /**
     * A request with ballast.min.bytes as its only setting, which is cheap enough to make under the compile
     * lock.
     */
    static ObjectNode newBriefRequest(HiveConf conf, String hook) {
        ObjectNode request = begin(conf).put("hook", hook);
        request.putObject("server_settings");
        ObjectNode session = request.putObject("settings");
        if (value(conf, MIN_BYTES) != null) {
            session.put(MIN_BYTES, value(conf, MIN_BYTES));
        }
        return request;
    }

    /**
     * The value of ballast.min.bytes, cached by its spelling. Gathering all the settings would take a
     * hundredth of a plain query's compilation.
     */
    static long minBytes(HiveConf conf) throws IOException, Trouble {
        String spelling = conf.get(MIN_BYTES) + "/" + Site.current().get(MIN_BYTES);
        Pair<String, Long> known = lastMinBytes;
        if (!known.getKey().equals(spelling)) {
            known = Pair.of(spelling, new Settings(conf).minBytes);
            lastMinBytes = known;
        }
        return known.getValue();
    }

    /**
     * A setting's value, or null. A session holds a copy of the admin's files as they were when the server
     * started. Where the session has not set the value itself, the files count as they are now, so that a
     * mended typo needs no restart.
     */
    private static String value(Configuration conf, String name) {
        boolean inherited = !SessionState.get().getOverriddenConfigurations().containsKey(name)
            && Objects.equals(conf.get(name), Site.first().get(name));
        return (inherited ? Site.current() : conf).getTrimmed(name);
    }

    /** What every request begins with. */
    ObjectNode newRequest(String hook) {
        return request.deepCopy().put("hook", hook);
    }

    /** Whether the admin's lists let Ballast change a write to any of these tables, given as db.name. */
    boolean allowsAny(Collection<String> targets) throws IOException, Trouble {
        for (String target : targets) {
            if (!Decider.ask(newRequest("settings").put("target", target)).has("excluded")) {
                return true;
            }
        }
        return false;
    }

    /** Whether Ballast is turned off. This must work without the library. */
    static boolean isOff(Configuration conf) {
        return "off".equalsIgnoreCase(value(conf, "ballast.mode"))
            || "false".equalsIgnoreCase(Site.current().getTrimmed("ballast.enabled"));
    }

    static boolean namesHook(HiveConf conf, String hooks) {
        return conf.getTrimmedStringCollection(hooks).contains(Hooks.NAME);
    }
}
