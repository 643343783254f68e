package ballast.hive;

import ballast.version.Vars;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.metrics.common.Metrics;
import org.apache.hadoop.hive.common.metrics.common.MetricsFactory;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.HookContext;

/**
 * Ballast's counters among Hive's metrics, if the admin has turned those on, and its time beside
 * Tez's summary, if the user has asked for that. Nothing here throws.
 */
final class Meter {
    private static final String SUMMARY = "hive.tez.exec.print.summary";
    /** So far, by the statement's own settings. */
    private static final Map<Configuration, Long> NANOS = Collections.synchronizedMap(new WeakHashMap<>());

    private Meter() {
    }

    static void outcome(String outcome) {
        add(outcome, 1);
    }

    /** {@code start} is when the hook was called, by {@link System#nanoTime}. */
    static void hook(Configuration conf, long start) {
        add("hook_calls", 1);
        time(conf, start);
    }

    static void time(Configuration conf, long start) {
        long nanos = System.nanoTime() - start;
        add("hook_micros", TimeUnit.NANOSECONDS.toMicros(nanos));
        NANOS.merge(conf, nanos, Long::sum);
    }

    /** The last of the statement's hooks says the sum. */
    static void summarize(HookContext context) {
        try {
            HiveConf conf = context.getConf();
            if (conf.getBoolean(SUMMARY, false) && !Settings.isOff(conf)
                && (context.getHookType() == HookContext.HookType.POST_EXEC_HOOK
                    || !Settings.namesHook(conf, Vars.POST_EXEC_HOOKS))) {
                Log.line(String.format(Locale.ROOT, "Ballast: its hooks took %.3f ms.",
                    NANOS.remove(conf) / 1e6));
            }
        } catch (RuntimeException | LinkageError e) {
            Log.trace(e);
        }
    }

    private static void add(String counter, long amount) {
        try {
            Metrics metrics = MetricsFactory.getInstance();
            if (metrics != null) {
                metrics.incrementCounter("ballast_" + counter, amount);
            }
        } catch (RuntimeException | LinkageError e) {
            Log.trace(e);
        }
    }
}
