package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What Ballast itself costs, and how that grows. */
record Overheads(Sandbox sandbox, Session hive, Sheet sheet) {
    private static final int ROUNDS = 5;
    private static final int SMALL_ROWS = 10_000;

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
}
