package ballast.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The plans of one workload, run in turn for several rounds. */
final class Race {
    private static final double BEATEN = 1.2;
    /** These moves keep each row in its file and go with any plan, so they make no candidate of their own. */
    private static final List<String> KEEPING_FILES = List.of("blocks", "statistics", "batch", "load");

    final String name;
    final Track track;
    /** Each plan's runs. The plans are in the order of the first round. */
    final Map<Plan, List<Lap>> laps = new LinkedHashMap<>();
    /** Maps the name of a plan that was not run to that of an earlier one, which Hive compiles alike. */
    final Map<String, String> sameAs = new LinkedHashMap<>();
    /** Hive's error, for a peer that it could not run. */
    final Map<String, String> failed = new LinkedHashMap<>();
    /** Why a peer that was asked for cannot write the table. */
    final Map<String, String> notApplicable = new LinkedHashMap<>();

    private final int rounds;
    private final Pattern only;
    private final Map<List<Object>, String> shapes = new HashMap<>();
    private Spark spark;

    /** {@code only} matches the plans to run. */
    Race(String name, int rounds, Track track, Pattern only) {
        this.name = name;
        this.rounds = rounds;
        this.track = track;
        this.only = only;
    }

    /** Runs the first round. Some plans are built from the results of earlier ones. */
    void enterAll() throws SQLException, IOException {
        Plan.Maker plans = track.plans;
        int stock = enter(plans.stock());
        int chosen = enter(plans.ballast("", Map.of()));
        if (plan(Plan.BALLAST) != null) {
            enterCandidates();
        }
        enter(plans.floor());
        enterUnsorted(plans.merged());
        if (plans.workload().target.constant() != null) {
            return;
        }
        enterUnsorted(plans.unsorted());
        enter(plans.sorted(chosen == stock ? 0 : chosen));
        enter(plans.random());
        if (track.hasRun()) {
            enter(plans.multiInsert(track.keyValues()));
        }
    }

    private void enterUnsorted(Plan plan) throws SQLException, IOException {
        if (only.matcher(plan.name()).matches() && track.overflowsUnsorted()) {
            notApplicable.put(plan.name(), "its open files' buffers are estimated to exceed the heap");
        } else {
            enter(plan);
        }
    }

    /**
     * Adds stock Hive with short waits for HDFS to the first round. {@code enter} would skip it, since it
     * compiles as stock does.
     */
    void enterForHdfs() throws SQLException, IOException {
        Plan plan = track.plans.shortWaits();
        if (only.matcher(plan.name()).matches()) {
            laps.put(plan, new ArrayList<>());
            run(plan);
        }
    }

    /** Adds Spark to the first round. */
    void enter(Spark peer) throws SQLException, IOException {
        String obstacle = Spark.obstacle(track.plans.workload());
        if (obstacle != null) {
            notApplicable.put(Spark.NAME, obstacle);
            return;
        }
        spark = peer;
        Plan plan = Spark.plan(track.plans);
        laps.put(plan, new ArrayList<>());
        run(plan);
    }

    /** Runs the candidates that Ballast did not choose, where turning other moves off leads to them. */
    private void enterCandidates() throws SQLException, IOException {
        for (JsonNode decision : laps.get(plan(Plan.BALLAST)).get(0).run().decisions()) {
            List<String> chosen = shaping(names(decision.get("moves")));
            List<List<String>> all = decision.path("candidates").findValues("moves").stream().map(Race::names)
                .filter(moves -> !moves.isEmpty()).map(Race::shaping).distinct().toList();
            List<String> known = all.stream().flatMap(List::stream).distinct().toList();
            for (List<String> moves : all) {
                Plan plan = track.plans.only(moves, known);
                if (!moves.equals(chosen) && only.matcher(plan.name()).matches()
                    && moves.equals(shaping(track.moves(plan)))) {
                    enter(plan);
                }
            }
        }
    }

    /** Keeps the moves that choose which task writes which rows. */
    private static List<String> shaping(List<String> moves) {
        return moves.stream().filter(move -> !KEEPING_FILES.contains(move)).toList();
    }

    static List<String> names(JsonNode moves) {
        return List.of(Report.JSON.convertValue(moves, String[].class));
    }

    /** The quickest of Hive's own plan and Ballast's other candidates. */
    Optional<String> bestCandidate() {
        return laps.keySet().stream().map(Plan::name)
            .filter(plan -> plan.equals(Plan.STOCK) || plan.startsWith(Plan.BALLAST + Plan.ONLY))
            .min(Comparator.comparingDouble(plan -> median(plan, "statement")));
    }

    /** The quickest safe peer, however many files it writes. */
    Optional<String> bestPeer() {
        return laps.keySet().stream().filter(peer -> peer.kind() == Plan.Kind.PEER).map(Plan::name)
            .min(Comparator.comparingDouble(peer -> median(peer, "statement")));
    }

    /**
     * Runs a plan for the first time, unless it is not wanted or repeats an earlier one. Returns the number
     * of reducers that it ran on, or 0.
     */
    private int enter(Plan plan) throws SQLException, IOException {
        if (!only.matcher(plan.name()).matches()) {
            return 0;
        }
        String earlier = plan.kind() == Plan.Kind.BALLAST ? null
            : shapes.putIfAbsent(track.shape(plan), plan.name());
        if (earlier != null) {
            sameAs.put(plan.name(), earlier);
            return 0;
        }
        laps.put(plan, new ArrayList<>());
        try {
            return run(plan).clock().reducers();
        } catch (SQLException e) {
            if (plan.kind() == Plan.Kind.BALLAST) {
                throw e;
            }
            laps.remove(plan);
            failed.put(plan.name(), rootCause(e.getMessage()));
            Bench.say("%s, %s: failed: %s", name, plan.name(), failed.get(plan.name()));
            track.reset();
            return 0;
        }
    }

    /** Hive's message holds the stack traces of the tasks that failed. */
    private static String rootCause(String message) {
        String[] causes = message.split("Caused by: ");
        return causes[causes.length - 1].lines().findFirst().orElse("");
    }

    /** Runs the remaining rounds, each in another order. */
    void finish() throws SQLException, IOException {
        List<Plan> order = new ArrayList<>(laps.keySet());
        order.removeIf(plan -> isBeaten(plan) || plan.kind() == Plan.Kind.FLOOR
            || plan.kind() == Plan.Kind.SPARK && !Spark.REPEATED.contains(name));
        for (int round = 1; round < rounds; round++) {
            Collections.reverse(order);
            Collections.rotate(order, -1);
            for (Plan plan : order) {
                run(plan);
            }
        }
    }

    /**
     * One run is enough of a plan that is there only to show that it is no faster: a candidate well behind
     * Ballast's choice, a peer well behind the fastest one, or a peer that is unsafe.
     */
    private boolean isBeaten(Plan plan) {
        double seconds = median(plan.name(), "statement");
        if (plan.kind() == Plan.Kind.PEER && !plan.name().equals(Plan.STOCK)) {
            return seconds > BEATEN * median(bestPeer().orElseThrow(), "statement");
        }
        return plan.kind() == Plan.Kind.UNSAFE || plan.name().startsWith(Plan.BALLAST + Plan.ONLY)
            && seconds > BEATEN * median(Plan.BALLAST, "statement");
    }

    private Lap run(Plan plan) throws SQLException, IOException {
        Lap lap = plan.kind() == Plan.Kind.SPARK ? track.run(plan, spark) : track.run(plan);
        laps.get(plan).add(lap);
        Clock clock = lap.clock();
        String parts = !lap.hasLog() ? ""
            : " (hook %.2f, job %.1f, loading %.1f)".formatted(clock.hook(), clock.job(), clock.loading());
        Bench.say("%s, round %d of %d, %s: %.1f s%s, %d files", name, laps.get(plan).size(), rounds,
            plan.name(), lap.run().millis() / 1e3, parts, lap.files());
        return lap;
    }

    /** The plan of this name, or the one that ran in its place; null if neither ran. */
    Plan plan(String plan) {
        return laps.keySet().stream().filter(ran -> ran.name().equals(sameAs.getOrDefault(plan, plan)))
            .findFirst().orElse(null);
    }

    /** Each measure of a plan, over its rounds. */
    Map<String, Spread> measures(Plan plan) {
        List<Map<String, Double>> each = laps.get(plan).stream().map(Lap::measures).toList();
        Map<String, Spread> all = new LinkedHashMap<>();
        each.get(0).keySet().forEach(measure -> all.put(measure, Spread.of(each.stream()
            .filter(round -> round.containsKey(measure)).mapToDouble(round -> round.get(measure)))));
        return all;
    }

    /** Not a number if the plan did not run, or has no such measure. */
    double median(String plan, String measure) {
        Spread spread = plan(plan) == null ? null : measures(plan(plan)).get(measure);
        return spread == null ? Double.NaN : spread.median();
    }
}
