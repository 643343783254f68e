package ballast.bridge.hook;

import ballast.bridge.base.Trouble;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.common.metrics.common.Metrics;
import org.apache.hadoop.hive.common.metrics.common.MetricsFactory;
import org.apache.hadoop.hive.conf.HiveConf;

/** Ballast's counters among Hive's metrics, and its time beside Tez's summary, where those are on. */
final class Meter {
    private Meter() {
    }

    /** {@code start} is when the hook was called, by {@link System#nanoTime}. */
    static void time(Statement statement, long start) {
        long nanos = System.nanoTime() - start;
        add("hook_micros", TimeUnit.NANOSECONDS.toMicros(nanos));
        statement.hookNanos += nanos;
    }

    /** Prints the hooks' total time, if this is the last of the statement's hooks. */
    static void summarize(HiveConf conf, Statement statement, boolean afterRunning) {
        if (conf.getBoolean("hive.tez.exec.print.summary", false) && !Settings.isOff(conf)
            && (afterRunning || !Settings.namesHook(conf, "hive.exec.post.hooks"))) {
            Log.line(String.format(Locale.ROOT, "Ballast: its hooks took %.3f ms.",
                statement.hookNanos / 1e6));
            statement.hookNanos = 0;
        }
    }

    /** Never throws. */
    static void add(String counter, long amount) {
        try {
            Metrics metrics = MetricsFactory.getInstance();
            if (metrics != null) {
                metrics.incrementCounter("ballast_" + counter, amount);
            }
        } catch (RuntimeException | LinkageError e) {
            Trouble.trace(e);
        }
    }
}
