package ballast.bench;

import ballast.sandbox.Sandbox;
import java.util.List;
import java.util.Map;

/** Holds the races to the figures that Ballast aims at. One whose plans did not run is left out. */
record Targets(Map<String, Race> races, Sheet sheet) {
    /** These may take no longer than the floor. */
    static final List<String> FLOORED =
        List.of("days", "narrow-hot", "parquet", "hot", "wide", "daily");
    /** These must be twice as fast as Spark too. */
    static final List<String> DOUBLED = List.of("triples", "days", "narrow-hot", "buckets", "nulls");

    /** How many times as fast as the fastest safe peer each must be. */
    private static final Map<Double, List<String>> GAINS = Map.of(2.0, DOUBLED,
        1.8, List.of("parquet", "acid", "hot", "wide", "daily"),
        1.5, List.of("static", "even", "rollup", "joined", "tpcds", "many-columns"));
    /** The version that those are for. On any other, these two must be twice as fast as stock. */
    private static final String MAIN_HIVE = "4.0.1";
    private static final List<String> ON_ANY_HIVE = List.of("triples", "days");
    private static final double NO_TARGET = 0;

    void check() {
        for (Race race : races.values()) {
            if (race.plan(Plan.BALLAST) != null) {
                speed(race);
                againstCandidates(race);
                size(race);
            }
            predicted(race);
        }
    }

    private void speed(Race race) {
        boolean main = Sandbox.HIVE_VERSION.equals(MAIN_HIVE);
        double gain = GAINS.keySet().stream().filter(least -> main && GAINS.get(least).contains(race.name))
            .findFirst().orElse(NO_TARGET);
        race.bestPeer().ifPresent(best -> faster(race, "the fastest safe peer", best, gain));
        faster(race, "stock Hive", Plan.STOCK, !main && ON_ANY_HIVE.contains(race.name) ? 2 : NO_TARGET);
        faster(race, Spark.NAME, Spark.NAME, main && DOUBLED.contains(race.name) ? 2 : NO_TARGET);
        if (main && FLOORED.contains(race.name)) {
            atMost(race, Plan.FLOOR, 1);
        }
    }

    private void faster(Race race, String whom, String plan, double least) {
        double own = race.median(Plan.BALLAST, "statement");
        double other = race.median(plan, "statement");
        if (Double.isNaN(other)) {
            return;
        }
        String measured = "%.2fx: %.2f s against %.2f s of \"%s\"".formatted(other / own, own, other, plan);
        if (least == NO_TARGET) {
            sheet.note(race.name + ": the speed against " + whom, "%s", measured);
        } else {
            sheet.check("%s: %.1fx the speed of %s".formatted(race.name, least, whom), other / own >= least,
                "%s", measured);
        }
    }

    void atMost(Race race, String other, double most) {
        double ratio = race.median(Plan.BALLAST, "statement") / race.median(other, "statement");
        if (!Double.isNaN(ratio)) {
            sheet.check("%s: at most %.2fx the time of \"%s\"".formatted(race.name, most, other),
                ratio <= most,
                "%.2fx: %.2f s against %.2f s", ratio, race.median(Plan.BALLAST, "statement"),
                race.median(other, "statement"));
        }
    }

    private void againstCandidates(Race race) {
        race.bestCandidate().ifPresent(best -> {
            double ratio = race.median(Plan.BALLAST, "statement") / race.median(best, "statement");
            sheet.check(race.name + ": at most 1.05x the fastest other candidate", ratio <= 1.05,
                "%.2fx the time of \"%s\"", ratio, best);
        });
    }

    /** Stock Hive's own bytes differ a little from run to run, with the order in which rows arrive. */
    private void size(Race race) {
        Lap lap = race.laps.get(race.plan(Plan.BALLAST)).get(0);
        boolean keepsFiles = !lap.run().decisions().isEmpty() && lap.run().decisions().stream()
            .allMatch(decision -> Race.shaping(Race.names(decision.get("moves"))).isEmpty());
        if (!keepsFiles) {
            files(race, lap);
            bytes(race);
        } else if (race.plan(Plan.STOCK) != null) {
            double files = race.median(Plan.BALLAST, "files");
            double bytes = race.median(Plan.BALLAST, "bytes") / race.median(Plan.STOCK, "bytes");
            sheet.check(race.name + ": stock's files, and at most 1.01x its bytes",
                files == race.median(Plan.STOCK, "files") && bytes <= 1.01,
                "%.0f files against %.0f, and %.4fx the bytes", files, race.median(Plan.STOCK, "files"),
                bytes);
        }
    }

    /** A key is heavy if it has a twentieth of the rows. */
    private void files(Race race, Lap lap) {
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

    private void predicted(Race race) {
        double measured = race.median(Plan.STOCK, "statement") / race.median(Plan.BALLAST, "statement");
        double predicted = race.median(Plan.BALLAST, "predicted_gain");
        if (!Double.isNaN(measured + predicted)) {
            sheet.note(race.name + ": the gain over stock",
                "predicted %.2fx, measured %.2fx: %+.0f%%", predicted, measured,
                100 * (predicted / measured - 1));
        }
    }
}
