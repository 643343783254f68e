package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code ./dev bench --suite nights}: what Ballast learns from statements that run every night. */
final class Nights {
    static final Set<Workload> NIGHTLY = EnumSet.range(Workload.HOT, Workload.EVEN);
    static final List<String> PARTS = Stream.concat(NIGHTLY.stream().map(Workload::toString),
        Stream.of("constants", "guard", "crowd")).toList();

    private static final int NIGHTS = 14;
    private static final int THIRD = 3;
    private static final List<String> WRONG = List.of("shuffle=0.2", "shuffle=5", "write=0.2", "write=5",
        "read=5");
    private static final List<Workload> MISLED = List.of(Workload.HOT, Workload.STATIC, Workload.NULLS);
    private static final int CROWD = 100_000;
    private static final int CROWD_ROUNDS = 9;

    private final Choices choices;
    private final Sandbox sandbox;
    private final Session hive;
    private final Sheet sheet = new Sheet();
    private final Map<Workload, Nightly> loads = new EnumMap<>(Workload.class);
    private final Map<Workload, List<Run>> runs = new EnumMap<>(Workload.class);

    Nights(Choices choices, Sandbox sandbox, Session hive) {
        this.choices = choices;
        this.sandbox = sandbox;
        this.hive = hive;
    }

    void measure() throws SQLException, IOException {
        hive.sql(choices.setup() + "; set ballast.history=");
        List<Workload> chosen = NIGHTLY.stream().filter(one -> choices.has("" + one)).toList();
        useHistory("warming");
        load(Workload.HOT).run(0);
        useHistory("nights");
        for (int night = 1; night <= NIGHTS; night++) {
            for (Workload workload : chosen) {
                runNight(workload, night);
            }
        }
        if (!chosen.isEmpty()) {
            summarize();
        }
        if (choices.has("guard")) {
            slowLanes("after " + runs.getOrDefault(Workload.HOT, List.of()).size() + " good nights");
            useHistory("slow");
            slowLanes("from the first night");
        }
        Files.copy(sandbox.decisionsFile(), choices.out().resolve("nights.jsonl"),
            StandardCopyOption.REPLACE_EXISTING);
        if (choices.has("constants")) {
            mislead();
        }
        if (choices.has("crowd")) {
            crowd();
        }
        sheet.print();
    }

    private Nightly load(Workload workload) throws SQLException {
        if (!loads.containsKey(workload)) {
            Bench.say("making %s", workload);
            loads.put(workload, new Nightly(hive, workload, choices.rows()));
        }
        return loads.get(workload);
    }

    private Path useHistory(String name) throws IOException {
        Path folder = sandbox.home().resolve("history/" + name);
        sandbox.editSite(Map.of("ballast.history.dir", folder.toString()));
        return folder;
    }

    private static JsonNode result(Run run) {
        return run.records().get(run.records().size() - 1);
    }

    private static List<String> moves(Run run) {
        return Race.names(run.decision().get("moves"));
    }

    private static double hookShare(Run run) {
        return new Clock(run.log()).hook() * 1e3 / run.millis();
    }

    private static double error(Run run) {
        return Math.abs(result(run).at("/predicted/seconds").asDouble() * 1e3 / run.millis() - 1);
    }

    private static boolean guardDid(Run run, String action) {
        return run.records().stream().anyMatch(record -> record.at("/guard/action").asText().equals(action));
    }

    private Run run(Workload workload, int night, String label) throws SQLException, IOException {
        Run run = load(workload).run(night);
        Bench.say("%s, night %d, %s: %.1f s, predicted %.1f (hook %.0f ms), %s from %s %s", label, night,
            workload,
            run.millis() / 1e3, result(run).at("/predicted/seconds").asDouble(), 1e3 * new Clock(run.log())
            .hook(),
            moves(run), run.decision().get("evidence").asText(), result(run).at("/guard/action").asText());
        return run;
    }

    private void runNight(Workload workload, int night) throws SQLException, IOException {
        runs.computeIfAbsent(workload, key -> new ArrayList<>()).add(run(workload, night, "growing"));
        if (night == 2 || night == NIGHTS) {
            load(workload).verify(night);
        }
        load(workload).grow(night);
    }

    private void summarize() {
        System.out.println("| workload | moves on the last night | first night, s | last night, s | "
            + "error: median | worst | the hooks | control runs |\n|" + " --- |".repeat(8));
        List<Run> later = new ArrayList<>();
        List<String> unfollowed = new ArrayList<>();
        runs.forEach((workload, all) -> {
            List<Run> settled = all.subList(THIRD - 1, NIGHTS);
            Spread errors = Spread.of(settled.stream().mapToDouble(Nights::error));
            later.addAll(settled);
            System.out.printf("| `%s` | %s | %.1f | %.1f | %.0f%% | %.0f%% | %.1f%% | %d |%n", workload,
                String.join(", ", moves(all.get(NIGHTS - 1))), all.get(0).millis() / 1e3,
                all.get(NIGHTS - 1).millis() / 1e3, 100 * errors.median(), 100 * errors.most(),
                100 * Spread.of(settled.stream().mapToDouble(Nights::hookShare)).median(),
                all.stream().filter(run -> guardDid(run, "control")).count());
            for (int night = 2; night <= NIGHTS; night++) {
                JsonNode decision = all.get(night - 1).decision();
                if (decision.has("sample") || loads.get(workload).hasMovingKey()
                    && !decision.at("/hottest/0/partition").asText().endsWith(Nightly.date(night))) {
                    unfollowed.add(workload + " " + night);
                }
            }
        });
        System.out.println();
        Spread errors = Spread.of(later.stream().mapToDouble(Nights::error));
        sheet.note("from the third night, the error of the predicted seconds", "median %.1f%%, worst %.0f%%",
            100 * errors.median(), 100 * errors.most());
        sheet.check("from the second night there is no sample, and a moving hot key is foreseen",
            unfollowed.isEmpty(), "not %s", unfollowed);
        long dropped = later.stream().filter(run -> guardDid(run, "dropped")).count();
        sheet.check("no move is dropped", dropped == 0, "%d runs had one dropped", dropped);
        double share = Spread.of(later.stream().mapToDouble(Nights::hookShare)).median();
        sheet.note("from the third night, the hooks' share of a statement", "median %.1f%%", 100 * share);
        sheet.note("the fitted factors", "%s", later.get(later.size() - 1).decision().get("costs"));
    }

    private void slowLanes(String when) throws SQLException, IOException {
        hive.sql("set system:lanes.millis=6000");
        int night = 1;
        while (night <= 2 * THIRD && !guardDid(run(Workload.HOT, NIGHTS + night, "slow lanes"), "dropped")) {
            night++;
        }
        List<String> next = moves(run(Workload.HOT, NIGHTS + night + 1, "slow lanes"));
        hive.sql("set system:lanes.millis=0");
        sheet.check("lanes that are slow " + when + " are dropped within 3 nights",
            night <= THIRD && !next.contains("lanes"), "on night %d; it then has %s", night, next);
    }

    /**
     * Runs three nights from an empty history, with wrong costs. Returns the first and third nights' runs.
     */
    private List<List<Run>> start(String costs) throws SQLException, IOException {
        useHistory("misled-" + costs.replaceAll("\\W", ""));
        hive.sql("set ballast.costs=" + costs);
        List<List<Run>> nights = new ArrayList<>();
        for (int night = 1; night <= THIRD; night++) {
            nights.add(new ArrayList<>());
            for (Workload workload : MISLED) {
                nights.get(night - 1).add(run(workload, night, "costs " + costs));
            }
        }
        hive.sql("set ballast.costs=");
        return List.of(nights.get(0), nights.get(THIRD - 1));
    }

    /**
     * Measures how well the history corrects wrong costs. Each plan is compared with the fastest that any of
     * the wrong costs led to, by the median of its runs.
     */
    private void mislead() throws SQLException, IOException {
        Map<String, List<List<Run>>> starts = new LinkedHashMap<>();
        for (String costs : WRONG) {
            starts.put(costs, start(costs));
        }
        for (int place = 0; place < MISLED.size(); place++) {
            int at = place;
            Map<List<String>, Double> seconds = starts.values().stream().flatMap(List::stream)
                .map(night -> night.get(at)).collect(Collectors.groupingBy(Nights::moves,
                Collectors.collectingAndThen(
                    Collectors.toList(), same -> Spread.of(same.stream().mapToDouble(Run::millis))
                    .median())));
            double best = Collections.min(seconds.values());
            starts.forEach((costs, nights) -> sheet.note(
                MISLED.get(at) + ", started with " + costs + ": the third night against the fastest plan",
                "%s, %.2fx; on the first, %s, %.2fx",
                moves(nights.get(1).get(at)), seconds.get(moves(nights.get(1).get(at))) / best,
                moves(nights.get(0).get(at)), seconds.get(moves(nights.get(0).get(at))) / best));
        }
    }

    /**
     * Times the hooks with a small and a large history. Each is filled with copies of a file that Ballast
     * wrote, under random names.
     */
    private void crowd() throws SQLException, IOException {
        Map<Integer, List<Double>> hooks = new TreeMap<>(Map.of(100, new ArrayList<>(), CROWD,
            new ArrayList<>()));
        Random random = new Random(1);
        for (int count : hooks.keySet()) {
            Path folder = useHistory("crowd" + count);
            String own = load(Workload.HOT).run(0).decision().get("statement").asText();
            byte[] model;
            try (Stream<Path> files = Files.list(folder.resolve(own.substring(0, 3)))) {
                model = Files.readAllBytes(files.filter(file -> file.toString().endsWith(".json")).findFirst()
                    .get());
            }
            for (int i = 1; i < count; i++) {
                String name = "%08x%016x".formatted(random.nextInt(), random.nextLong());
                Files.write(Files.createDirectories(folder.resolve(name.substring(0, 3)))
                    .resolve(name + "-" + UUID.randomUUID() + ".json"), model);
            }
        }
        for (int night = 1; night <= CROWD_ROUNDS; night++) {
            for (int count : hooks.keySet()) {
                useHistory("crowd" + count);
                hooks.get(count).add(new Clock(run(Workload.HOT, night, count + " statements").log()).hook());
            }
        }
        double few = Spread.of(hooks.get(100).stream().mapToDouble(one -> one)).median();
        double many = Spread.of(hooks.get(CROWD).stream().mapToDouble(one -> one)).median();
        sheet.note("the hooks with 100,000 statements remembered, against 100",
            "%.2fx: %.0f ms against %.0f ms", many / few, 1e3 * many, 1e3 * few);
    }
}
