package ballast.hive;

import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.common.metrics.common.Metrics;
import org.apache.hadoop.hive.common.metrics.common.MetricsFactory;

/** Ballast's counters among Hive's metrics, if the admin has turned those on. */
final class Meter {
    private Meter() {
    }

    static void outcome(String outcome) {
        add(outcome, 1);
    }

    /** Never throws. {@code start} is when the hook was called, by {@link System#nanoTime}. */
    static void hook(long start) {
        add("hook_calls", 1);
        add("hook_micros", TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start));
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
