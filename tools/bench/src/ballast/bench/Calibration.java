package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Measures the replay's two costs, from jobs that have next to no data, and checks it on real runs. */
final class Calibration {
    private static final int MANY = 41;

    private Calibration() {
    }

    /** {@code oneSlot} runs one task at a time, so what its tasks do not account for is the cost. */
    static Replay measure(Session oneSlot, int rounds) throws SQLException, IOException {
        double[][] idle = new double[2][rounds];
        for (int round = 0; round < rounds; round++) {
            idle[0][round] = idleSeconds(oneSlot, 1);
            idle[1][round] = idleSeconds(oneSlot, MANY);
        }
        double few = Spread.of(Arrays.stream(idle[0])).median();
        double perTask = (Spread.of(Arrays.stream(idle[1])).median() - few) / (MANY - 1);
        return new Replay(perTask, few - 2 * perTask);
    }

    /** Replays what ran on 1 slot and on 2, each onto both, and compares that with the real jobs. */
    static void check(Replay replay, Track track, Session oneSlot, int rounds, Sheet sheet)
        throws SQLException, IOException {
        for (Plan plan : List.of(track.plans.sorted(Plan.ON_16, 16), track.plans.ballastOn16())) {
            List<List<Lap>> bySlots = List.of(new ArrayList<>(), new ArrayList<>());
            for (int round = 0; round < rounds; round++) {
                Bench.say("replay, round %d of %d, %s", round + 1, rounds, plan.name());
                bySlots.get(0).add(track.run(plan, oneSlot));
                bySlots.get(1).add(track.run(plan));
            }
            for (int slots = 1; slots <= 2; slots++) {
                String simulated = Lap.simulated("job", slots);
                sheet.note("hot, \"" + plan.name() + "\": the job on " + slots + " of the slots",
                    "real %.1f s; simulated %.1f s from the tasks on 1 slot, %.1f s from those on 2",
                    median(bySlots.get(slots - 1), replay, "job"), median(bySlots.get(0), replay, simulated),
                    median(bySlots.get(1), replay, simulated));
            }
        }
        sheet.note("the replay's costs", "%.0f ms a task, %.0f ms a job", 1e3 * replay.perTask(),
            1e3 * replay.perJob());
    }

    private static double median(List<Lap> laps, Replay replay, String measure) {
        return Spread.of(laps.stream().mapToDouble(lap -> lap.measures(replay).get(measure))).median();
    }

    private static double idleSeconds(Session oneSlot, int reducers) throws SQLException, IOException {
        Run run = oneSlot.with(Map.of(Plan.REDUCERS, "" + reducers),
            () -> oneSlot.run("select pos from " + Workload.numbers(MANY) + " p distribute by pos"));
        return new Clock(run.log()).job() - new Replay(0, 0).seconds(run.tasks(), 1, 1);
    }
}
