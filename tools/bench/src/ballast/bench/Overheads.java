package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** What Ballast itself costs, and how that grows. */
record Overheads(Sandbox sandbox, Session hive, Sheet sheet) {
    private static final int ROUNDS = 5;
    private static final int SMALL_ROWS = 10_000;

    /** Of one statement, in seconds and kilobytes: the whole hook, and the library on its saved request. */
    private record Cost(double hook, double library, double memory) {
    }

    void ofStatements() throws SQLException, IOException {
        Bench.say("timing the hook on small statements");
        Track small = new Track(sandbox, hive, Workload.HOT, "small", SMALL_ROWS);
        String source = small.plans.source();
        for (String statement : List.of("select id from " + source + " where id > 5 limit 1",
            "select advertiser, count(*) from " + source + " group by advertiser", "describe " + source)) {
            List<Run> runs = repeat(statement, statement.contains("group") ? 60 : 400);
            // Hive gives the time in whole milliseconds, so these are sums.
            double hook = runs.stream().mapToDouble(run -> new Clock(run.log()).hook()).sum();
            double compile = runs.stream().mapToDouble(run -> new Clock(run.log()).compile()).sum();
            sheet.check("the hook on `" + statement + "`, under 1% of compiling", hook < 0.01 * compile,
                "%.2f%%: %.2f of %.1f ms", 100 * hook / compile, 1e3 * hook / runs.size(),
                1e3 * compile / runs.size());
        }
        Race race = new Race("small", 2 * ROUNDS + 1, small, null,
            Pattern.compile(Plan.STOCK + "|" + Plan.BALLAST));
        race.enterAll();
        race.finish();
        new Targets(Map.of(), sheet).atMost(race, Plan.STOCK, 1);
        small.drop();
    }

    /** The first half warms the server up, and is dropped. */
    private List<Run> repeat(String statement, int times) throws SQLException, IOException {
        List<Run> runs = new ArrayList<>();
        while (runs.size() < times) {
            runs.add(hive.run(statement));
        }
        return runs.subList(times / 2, times);
    }

    private static double median(List<Run> runs, ToDoubleFunction<Clock> measure) {
        return Spread.of(runs.stream().map(run -> new Clock(run.log())).mapToDouble(measure)).median();
    }

    void ofRows(Track small, Track large) throws Exception {
        List<Cost> costs = new ArrayList<>();
        for (Track track : List.of(small, large)) {
            String explain = "explain " + track.plans.stock().statement();
            costs.add(cost(explain, median(repeat(explain, 2 * ROUNDS), Clock::hook)));
        }
        checkGrowth(costs.get(0), costs.get(1));
    }

    /** Both slots' tasks run in the server, so this is what its heap holds at most during an untimed run. */
    void ofMemory(Track small, Track large) throws Exception {
        double[] megabytes = {peakHeap(small), peakHeap(large)};
        sheet.check("ten times the rows: the live heap, at most 1.25x", megabytes[1] <= 1.25 * megabytes[0],
            "%.0f MB, then %.0f MB", megabytes[0], megabytes[1]);
    }

    private double peakHeap(Track track) throws Exception {
        FutureTask<Run> insert = new FutureTask<>(() -> hive.run(track.plans.ballast("", Map.of())
            .statement()));
        new Thread(insert).start();
        double most = 0;
        while (!insert.isDone()) {
            List<String> classes = sandbox.jcmd("GC.class_histogram");
            most = Math.max(most, Double.parseDouble(classes.get(classes.size() - 1).split(" +")[2]) / 1e6);
            Thread.sleep(track.rows / 10_000);
        }
        insert.get();
        track.reset();
        return most;
    }

    /** The command decides again from the saved answers, with no metastore and no JVM around it. */
    private Cost cost(String explain, double hook) throws Exception {
        sandbox.editSite(Map.of("ballast.request.dir", sandbox.home().resolve("log").toString()));
        String request = hive.run(explain).decision().get("request_file").asText();
        sandbox.editSite(Map.of());
        double seconds = Double.POSITIVE_INFINITY;
        List<String> said = List.of();
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            said = Sandbox.output("/usr/bin/time", "-f", "%M", Sandbox.COMMAND, "replay", request);
            seconds = Math.min(seconds, (System.nanoTime() - start) / 1e9);
        }
        return new Cost(hook, seconds, Double.parseDouble(said.get(said.size() - 1)));
    }

    private void checkGrowth(Cost before, Cost after) {
        sheet.check("ten times the rows: the hook's time, at most 15x",
            after.hook <= 15 * before.hook, "%.1fx: %.2f s, then %.2f s", after.hook / before.hook,
            before.hook, after.hook);
        sheet.check("ten times the rows: the library's time and peak memory, at most 15x",
            after.library <= 15 * before.library && after.memory <= 15 * before.memory,
            "%.1fx and %.1fx, to %.0f ms and %.0f MB", after.library / before.library,
            after.memory / before.memory, 1e3 * after.library, after.memory / 1024);
    }
}
