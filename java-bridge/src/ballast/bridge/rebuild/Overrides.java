package ballast.bridge.rebuild;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;

/** The settings that Ballast has changed for one statement, which outlast the hook that changed them. */
public final class Overrides {
    /** By name: the value before, and Ballast's. Null stands for no value. */
    private final Map<String, String[]> changed = new HashMap<>();

    void set(Configuration conf, String name, String value) {
        changed.computeIfAbsent(name, key -> new String[] {conf.getRaw(name), null})[1] = value;
        put(conf, name, value);
    }

    boolean isEmpty() {
        return changed.isEmpty();
    }

    public void restore(Configuration conf) {
        removeFrom(conf);
        changed.clear();
    }

    /** Puts the earlier values back. A value that someone has set since, as reexec.overlay does, stays. */
    void removeFrom(Configuration conf) {
        changed.forEach((name, values) -> {
            if (Objects.equals(values[1], conf.getRaw(name))) {
                put(conf, name, values[0]);
            }
        });
    }

    private static void put(Configuration conf, String name, String value) {
        if (value == null) {
            conf.unset(name);
        } else {
            conf.set(name, value);
        }
    }
}
