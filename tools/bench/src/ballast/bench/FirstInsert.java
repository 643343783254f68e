package ballast.bench;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.util.Arrays;
import java.util.Map;

/** The time of Ballast's hooks in a new server's first insert, with and without earlier statements. */
final class FirstInsert {
    static final String PART = "first";

    private static final Map<String, String> NO_HOOKS = Map.of("hive.exec.pre.hooks", "",
        "hive.exec.post.hooks", "", "hive.exec.failure.hooks", "", "hive.semantic.analyzer.hook", "");

    private FirstInsert() {
    }

    static void measure(Choices choices, Sheet sheet) throws Exception {
        measure(choices, sheet, "as their first statement", NO_HOOKS);
        measure(choices, sheet, "after other statements", Map.of("ballast.mode", "off"));
    }

    /** The source is made with the settings {@code before}. */
    private static void measure(Choices choices, Sheet sheet, String when, Map<String, String> before)
        throws Exception {
        double[] seconds = new double[choices.rounds()];
        for (int round = 0; round < seconds.length; round++) {
            try (Sandbox sandbox = new Sandbox(Map.of()).start(); Session hive = sandbox.connect()) {
                hive.sql(choices.setup());
                Track track = hive.with(before,
                    () -> new Track(sandbox, hive, Workload.NARROW_HOT, PART, choices.rows()));
                Lap lap = track.run(track.plans.ballast("", Map.of()));
                seconds[round] = lap.clock().hook();
                Bench.say("a server's first insert: %.1f s (hook %.2f)", lap.run().millis() / 1e3,
                    seconds[round]);
            }
        }
        Spread hooks = Spread.of(Arrays.stream(seconds));
        sheet.note("the hooks on a server's first insert, " + when, "%.2f s (%.2f-%.2f)", hooks.median(),
            hooks.least(), hooks.most());
    }
}
