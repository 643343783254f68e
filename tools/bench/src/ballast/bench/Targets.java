package ballast.bench;

import java.sql.SQLException;
import java.util.Map;

/** Holds the races to the figures that Ballast aims at. One whose plans did not run is left out. */
record Targets(Map<String, Race> races, Sheet sheet) {
    private static final String ON_CLUSTER = Plan.BALLAST + Plan.FOR_CLUSTER;
    private static final String SIMULATED = ", simulated on " + Plan.CLUSTER + " slots";
    private static final String SORTED_16 = Plan.SORTED + Plan.ON_16;

    void check() throws SQLException {
        String statement = Lap.simulated("statement", Plan.CLUSTER);
        faster("hot", "the slowest writer", "slowest_writer", SORTED_16, Plan.BALLAST + Plan.ON_16, 8);
        faster("hot", "the job", "job", SORTED_16, Plan.BALLAST, 1.4);
        faster(Bench.TENFOLD, "the job" + SIMULATED, Lap.simulated("job", Plan.CLUSTER), SORTED_16,
            ON_CLUSTER, 10);
        faster("buckets", "the write stage" + SIMULATED, Lap.simulated("write", Plan.CLUSTER), Plan.UNSORTED,
            ON_CLUSTER, 2.5);
        faster("buckets", "the statement" + SIMULATED, statement, Plan.UNSORTED, ON_CLUSTER, 1.11);
        faster("buckets", "the statement" + SIMULATED, statement, Plan.MULTI_INSERT, ON_CLUSTER, 1);
        races.values().forEach(this::againstCandidates);
        races.values().forEach(race -> againstBest(race, Plan.BALLAST, "statement", ""));
        races.values().forEach(race -> againstBest(race, ON_CLUSTER, statement, SIMULATED));
        races.values().forEach(this::bytes);
        if (races.containsKey("even") && races.get("even").plan(Plan.BALLAST) != null) {
            untouched(races.get("even"));
        }
        races.values().forEach(race -> predicted(race, Plan.BALLAST, "statement", ""));
        races.values().forEach(race -> predicted(race, ON_CLUSTER, statement, SIMULATED));
    }

    void untouched(Race race) throws SQLException {
        double hook = race.median(Plan.BALLAST, "hook");
        double share = hook / race.median(Plan.BALLAST, "statement");
        boolean same = race.keptStockPlan();
        sheet.check(race.name + ": the plan is unchanged, and the hook takes under 2%", same && share < 0.02,
            "%s; %.2f%%, or %.0f ms", same ? "unchanged" : "changed", 100 * share, 1e3 * hook);
    }

    private void faster(String name, String what, String measure, String peer, String plan, double least) {
        Race race = races.get(name);
        double ratio = race == null ? Double.NaN : race.median(peer, measure) / race.median(plan, measure);
        if (!Double.isNaN(ratio)) {
            sheet.check("%s: %s, against \"%s\", over %sx".formatted(name, what, peer, least), ratio > least,
                "%.2fx: %.2f s against %.2f s", ratio, race.median(plan, measure),
                race.median(peer, measure));
        }
    }

    private void againstCandidates(Race race) {
        race.bestCandidate().filter(best -> race.plan(Plan.BALLAST) != null).ifPresent(best -> {
            double ratio = race.median(Plan.BALLAST, "statement") / race.median(best, "statement");
            sheet.check(race.name + ": at most 1.05x the fastest other candidate", ratio <= 1.05,
                "%.2fx the time of \"%s\"", ratio, best);
        });
    }

    private void againstBest(Race race, String plan, String measure, String where) {
        if (race.plan(Plan.STOCK) != null) {
            race.bestPeer(plan, measure).ifPresent(best -> {
                double ratio = race.median(plan, measure) / race.median(best, measure);
                sheet.check(race.name + where + ": at most 1.05x the best safe peer with no more files",
                    ratio <= 1.05, "%.2fx the time of \"%s\"", ratio, best);
            });
        }
    }

    /** Of the largest table that any of Ballast's plans wrote. */
    private void bytes(Race race) {
        double stock = race.median(Plan.STOCK, "bytes");
        double most = race.laps.keySet().stream().filter(plan -> plan.kind() == Plan.Kind.BALLAST)
            .mapToDouble(plan -> race.median(plan.name(), "bytes")).max().orElse(Double.NaN);
        if (!Double.isNaN(stock + most)) {
            sheet.check(race.name + ": at most 1.10x stock's bytes", most <= 1.10 * stock,
                "%.3fx: %.1f MB against %.1f MB", most / stock, most / 1e6, stock / 1e6);
        }
    }

    private void predicted(Race race, String plan, String measure, String where) {
        double measured = race.median(Plan.STOCK, measure) / race.median(plan, measure);
        double predicted = race.median(plan, "predicted_gain");
        if (!Double.isNaN(measured + predicted)) {
            sheet.note(race.name + where + ": the gain over stock",
                "predicted %.2fx, measured %.2fx: %+.0f%%", predicted, measured,
                100 * (predicted / measured - 1));
        }
    }
}
