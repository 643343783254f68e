package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code ./dev bench --suite unchanged}: what Ballast costs the statements that it cannot speed up. */
record Unchanged(Choices choices, Sandbox sandbox, Session hive) {
    private static final double MOST_MILLIS = 50;
    private static final int PARTITIONS = 12_000;
    private static final int BRANCHES = 500;
    private static final String TABLE = "unchanged_target";
    private static final String INSERT = "insert into $t partition (k) ";
    private static final String COPY = INSERT + "select id, payload, '', k from ";
    private static final String OLD = "insert overwrite table old partition (k) ";
    /** These take several seconds, and get half of the rounds. */
    private static final List<String> SLOW = List.of("union", "update");

    /** $t is a new table. The table old has many partitions, and a few rows in k='7x'. */
    static final List<EtlStatement> ALL = Stream.concat(Stream.of(
        EtlStatement.of("select", "select k, count(*) from events group by k"),
        EtlStatement.of("one-row", INSERT + "values (1, 'a', '', 'b')"),
        EtlStatement.of("one-static-row", "insert into $t partition (k='b') values (1, 'a', '')"),
        EtlStatement.of("small-load", COPY + "some_events"),
        EtlStatement.of("old-one-row", OLD + "values (1, 'a', '', 'new')"),
        EtlStatement.of("old-small-load", OLD + "select id, payload, '', k from some_events"),
        EtlStatement.of("old-roll-up", OLD + "select count(*), '', '', k from events group by k"),
        EtlStatement.of("old-source", INSERT + "select id, payload, '', payload from old where k = '7x'"),
        EtlStatement.of("union", "explain " + INSERT + IntStream.range(0, BRANCHES)
            .mapToObj(i -> "select id, payload, '', k from few_events where shop = " + i)
            .collect(Collectors.joining(" union all ")))),
        EtlStatement.ALL.stream().filter(one -> one.name().matches("roll-up|rare-filter|limit|update")))
        .toList();

    void measure() throws SQLException, IOException {
        hive.sql(choices.setup());
        createSources();
        Sheet sheet = new Sheet();
        for (EtlStatement statement : ALL) {
            if (choices.has(statement.name())) {
                race(statement, sheet);
            }
        }
        sheet.print();
        Report.JSON.writeValue(choices.out().resolve("unchanged.json").toFile(), sheet.rows());
    }

    private void createSources() throws SQLException {
        Bench.say("making the sources");
        hive.with(Plan.and(Plan.OFF, Map.of("hive.stats.column.autogather", "false")), () -> {
            hive.with(Map.of("mapreduce.job.reduces", "4"),
                () -> hive.sql(EtlStatement.SOURCES.get(0).replace("$n", "" + choices.rows())));
            return hive.sql("create external table some_events as select * from events where id < 300000;"
                + "create external table few_events as select * from events where id < 1000;"
                + ALL.get(0).create().replace("$t", "old")
                + "insert into old partition (k='7x') values (1, 'a', ''), (2, 'b', '')");
        });
        if (ALL.stream().anyMatch(one -> one.name().startsWith("old-") && choices.has(one.name()))) {
            sandbox.populate("old", 0, PARTITIONS);
        }
    }

    private Run run(EtlStatement statement, boolean on) throws SQLException, IOException {
        hive.with(Plan.OFF, () -> hive.sql(statement.create().replace("$t", TABLE)));
        Run run = hive.with(Plan.and(statement.settings(), on ? Map.of() : Plan.OFF),
            () -> hive.run(statement.sql().replace("$t", TABLE)));
        hive.sql(statement.drop().replace("$t", TABLE));
        return run;
    }

    /** Times stock Hive, Ballast, and stock Hive again as a control, which shows the size of the noise. */
    private void race(EtlStatement statement, Sheet sheet) throws SQLException, IOException {
        int rounds = SLOW.contains(statement.name()) ? (choices.rounds() + 1) / 2 : choices.rounds();
        for (int warming = 0; warming < (rounds + 2) / 3; warming++) {
            run(statement, true);
        }
        List<Run> stock = new ArrayList<>();
        List<Run> hooked = new ArrayList<>();
        List<Run> control = new ArrayList<>();
        List<List<Run>> order = new ArrayList<>(List.of(stock, hooked, control));
        for (int round = 1; round <= rounds; round++) {
            for (List<Run> runs : order) {
                runs.add(run(statement, runs == hooked));
            }
            Collections.rotate(order, 1);
            if (round % order.size() == 0) { // six rounds have every order
                Collections.reverse(order);
            }
        }
        Track.requireBallast(hooked.get(0));
        double before = Spread.of(Arrays.stream(millis(stock))).median();
        Difference cost = Difference.of(millis(hooked), millis(stock));
        double hooks = Spread.of(hooked.stream().mapToDouble(run -> new Clock(run.log()).hook())).median();
        List<String> moves = hooked.get(0).decisions().stream()
            .flatMap(decision -> Race.names(decision.get("moves")).stream()).distinct().toList();
        sheet.check("`%s`: under %.0f ms more than stock Hive".formatted(statement.name(), MOST_MILLIS),
            cost.median() < MOST_MILLIS,
            "%s on %.0f ms, with %.0f in the hooks; stock against itself %s%s%s", cost, before, 1e3 * hooks,
            Difference.of(millis(control), millis(stock)),
            cost.straddles(MOST_MILLIS) ? "; too noisy to be sure" : "",
            moves.isEmpty() ? "" : "; it got " + String.join(", ", moves));
    }

    private static double[] millis(List<Run> runs) {
        return runs.stream().mapToDouble(Run::millis).toArray();
    }
}
