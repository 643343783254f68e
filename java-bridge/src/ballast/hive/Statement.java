package ballast.hive;

import ballast.plan.Tables;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;

/**
 * What the three hooks pass to each other. Hive gives each statement its own copy of the settings,
 * so that is the key; nothing here may refer to it, or it would never be collected.
 */
final class Statement {
    private static final Map<Configuration, Statement> ALL =
        Collections.synchronizedMap(new WeakHashMap<>());

    /** For each insert that was reshaped, by its place in the statement: the plan it would have had. */
    final Map<Integer, ObjectNode> replaced = new HashMap<>();
    /** Why the analyzer hook left the shape alone although a change might have gained, or null. */
    String noReshape;
    /** Whether its one insert could do without the sorted shuffle. */
    boolean mayUnsort;
    /** The library's reasons for taking that away, or null if it is still there. */
    JsonNode unsorted;
    /** What the analyzer hook adds to the request's {@code split} section, or null. */
    ObjectNode splitting;
    /** Why the analyzer hook keeps out altogether, or null. */
    String keepShape;
    /** Whether it got as far as the pre-execution hook. */
    boolean ran;
    /** The trials fill this, so that the real plan is read under the compile lock with no call. */
    final Tables tables = new Tables();
    final List<Auditor.Expected> expected = new ArrayList<>();

    private final Map<String, String> originals = new HashMap<>();
    private final Map<String, String> given = new HashMap<>();

    private Statement() {
    }

    static Statement of(Configuration conf) {
        return ALL.computeIfAbsent(conf, key -> new Statement());
    }

    /** Or null. */
    static Statement find(Configuration conf) {
        return ALL.get(conf);
    }

    /**
     * Forgets the statement, if it was known: after some failures Hive compiles one again. Returns
     * whether Ballast may have had a part in that failure.
     */
    static boolean end(Configuration conf) {
        Statement statement = ALL.remove(conf);
        if (statement != null) {
            statement.restoreSettings(conf);
        }
        return statement != null && (statement.ran || statement.isSplit() || statement.unsorted != null
            || !statement.replaced.isEmpty());
    }

    /** Whether a split plan has taken the statement's place. */
    boolean isSplit() {
        return splitting != null && splitting.has("applied");
    }

    void set(Configuration conf, String name, String value) {
        if (!originals.containsKey(name)) {
            originals.put(name, conf.getRaw(name));
        }
        given.put(name, value);
        put(conf, name, value);
    }

    /** A value that has been set since, as by reexec.overlay, stays. */
    void restoreSettings(Configuration conf) {
        originals.forEach((name, value) -> {
            if (Objects.equals(given.get(name), conf.getRaw(name))) {
                put(conf, name, value);
            }
        });
        originals.clear();
    }

    private static void put(Configuration conf, String name, String value) {
        if (value == null) {
            conf.unset(name);
        } else {
            conf.set(name, value);
        }
    }
}
