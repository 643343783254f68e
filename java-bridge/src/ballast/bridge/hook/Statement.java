package ballast.bridge.hook;

import ballast.bridge.read.Tables;
import ballast.bridge.rebuild.Overrides;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/**
 * All that the hooks know of one statement. Hive gives each statement its own copy of the settings, so that
 * copy is the key of a weak map. Nothing here may refer to it, or the entry would never be collected.
 */
final class Statement {
    private static final Map<Configuration, Statement> ALL = Collections.synchronizedMap(new WeakHashMap<>());

    final Overrides overrides = new Overrides();
    /** Its text and that text's syntax, from the first hook that parsed it until it runs; or null. */
    volatile Pair<String, JsonNode> parsed;
    /**
     * The tables that the trials looked up. With these, the real plan is read under the compile lock with no
     * call to the metastore.
     */
    Tables tables;
    /** The tables as the trials saw them, if the compiled plan is safe only while they stay so; or null. */
    Definitions definitions;
    /** Why the shape that the analyzer hook gave the statement must not run, or null. */
    String spoilt;
    /** The analyzer hook's last reply, once its edits are made. */
    JsonNode shaping = MissingNode.getInstance();
    /** Why the analyzer hook could not weigh the statement, or null. */
    String noTrial;
    /** Whether Hive is compiling it again after a failure in which Ballast may have had a part. */
    boolean again;
    /** Whether it got as far as the pre-execution hook. */
    boolean ran;
    /** The query id under which its user was warned: after some errors Hive compiles once more. */
    String warned;
    /** What the post-execution hook is to log, and the folder in which tasks leave their counts. */
    JsonNode audits = MissingNode.getInstance();
    Path scratch;
    /** The folder that a worker makes if it cannot load the kernel; null if no task needs that. */
    Path faults;
    /**
     * The run that the library will add to its history; and when the pre-execution hook ended, in
     * milliseconds.
     */
    JsonNode run = MissingNode.getInstance();
    long launched;
    /** The part of ballast.timeout.ms that is spent, and the whole time of the hooks. */
    long waitedNanos;
    long hookNanos;

    private Statement() {
    }

    static Statement of(Configuration conf) {
        return ALL.computeIfAbsent(conf, key -> new Statement());
    }

    /** Forgets the statement, and takes back the settings that it was given. */
    static void end(Configuration conf) {
        of(conf).overrides.restore(conf);
        ALL.remove(conf);
    }

    /** Starts afresh, as Hive does when it compiles a statement. */
    static Statement begin(Configuration conf) {
        Statement earlier = of(conf);
        end(conf);
        Statement statement = of(conf);
        statement.again = earlier.ran || earlier.isReshaped();
        statement.warned = earlier.warned;
        return statement;
    }

    boolean isReshaped() {
        return shaping.path("edits").size() > 0;
    }
}
