package ballast.bench;

import java.util.List;
import java.util.Map;

/** Holds the races to the figures that Ballast aims at. One whose plans did not run is left out. */
record Targets(Map<String, Race> races, Sheet sheet) {
    static final List<String> FLOORED = List.of("hot", "wide", "daily", "joined", Bench.TENFOLD);
    private static final String ON_CLUSTER = Plan.BALLAST + Plan.FOR_CLUSTER;
    private static final String SORTED_16 = Plan.SORTED + Plan.ON_16;

    void check() {
        String statement = Lap.simulated("statement", Plan.CLUSTER);
        for (String name : FLOORED) {
            atMost(races.get(name), Plan.FLOOR, 1.10);
        }
        Map.of("hot", 1.9, "wide", 1.9, Bench.TENFOLD, 1.9, "nulls", 1.25, "rollup", 1.25, "static", 1.15)
            .entrySet().stream().sorted(Map.Entry.comparingByKey()).forEach(target ->
                faster(target.getKey(), "the statement", "statement", Plan.STOCK, Plan.BALLAST,
                target.getValue()));
        atMost(races.get("even"), Plan.STOCK, 1);
        faster("hot", "the slowest writer", "slowest_writer", SORTED_16, Plan.BALLAST + Plan.ON_16, 8);
        faster("buckets", "the write stage" + simulated(Plan.CLUSTER), Lap.simulated("write", Plan.CLUSTER),
            Plan.UNSORTED, ON_CLUSTER, 2.5);
        faster("buckets", "the statement" + simulated(Plan.CLUSTER), statement, Plan.MULTI_INSERT, ON_CLUSTER,
            1);
        races.values().forEach(this::againstCandidates);
        races.values().forEach(race -> againstBest(race, Plan.BALLAST, "statement", "", 1.03));
        for (int slots : new int[] {Plan.CLUSTER, 256}) {
            races.values().forEach(race ->
                againstBest(race, ON_CLUSTER, Lap.simulated("statement", slots), simulated(slots), 1));
        }
        races.values().forEach(this::files);
        races.values().forEach(this::bytes);
        races.values().forEach(race -> predicted(race, Plan.BALLAST, "statement", ""));
        races.values().forEach(race -> predicted(race, ON_CLUSTER, statement, simulated(Plan.CLUSTER)));
    }

    private static String simulated(int slots) {
        return ", simulated on " + slots + " slots";
    }

    void atMost(Race race, String other, double most) {
        double ratio = race == null ? Double.NaN
            : race.median(Plan.BALLAST, "statement") / race.median(other, "statement");
        if (!Double.isNaN(ratio)) {
            sheet.check("%s: at most %.2fx the time of \"%s\"".formatted(race.name, most, other),
                ratio <= most,
                "%.2fx: %.2f s against %.2f s", ratio, race.median(Plan.BALLAST, "statement"),
                race.median(other, "statement"));
        }
    }

    /** A key is heavy if it has a twentieth of the rows. */
    private void files(Race race) {
        if (race.plan(Plan.BALLAST) == null || race.track.plans.workload() == Workload.STATIC) {
            return;
        }
        Lap lap = race.laps.get(race.plan(Plan.BALLAST)).get(0);
        long heavy = lap.run().decisions().stream()
            .flatMap(decision -> decision.path("hottest").findValues("share").stream())
            .filter(share -> share.asDouble() >= 0.05).count();
        long feeders = lap.run().tasks().stream().filter(task -> task.vertex().equals("Map 1")).count();
        long most = race.track.cells() + heavy * feeders;
        if (feeders > 0) {
            sheet.check(race.name + ": at most the sorted shuffle's files, and one for each feeder and "
                + "heavy key",
                race.median(Plan.BALLAST, "files") <= most, "%.0f against %d",
                race.median(Plan.BALLAST, "files"),
                most);
        }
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

    private void againstBest(Race race, String plan, String measure, String where, double most) {
        if (race.plan(Plan.STOCK) != null && race.plan(plan) != null) {
            race.bestPeer(measure).ifPresent(best -> {
                double ratio = race.median(plan, measure) / race.median(best, measure);
                sheet.check("%s%s: at most %.2fx the fastest safe peer".formatted(race.name, where, most),
                    ratio <= most, "%.2fx the time of \"%s\"", ratio, best);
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
