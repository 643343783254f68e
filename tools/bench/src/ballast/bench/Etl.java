package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code ./dev bench --suite etl}: many kinds of statement, each with Ballast off and on. */
final class Etl {
    static final String TABLE = "etl_target";

    private final Choices choices;
    private final Session hive;
    private final Sheet sheet = new Sheet();
    private final ArrayNode json = Report.JSON.createArrayNode();
    private final List<String> slower = new ArrayList<>();
    private final List<String> notFaster = new ArrayList<>();
    private final Claims claims = new Claims();
    private final Suggestions suggestions;
    private final List<Double> gains = new ArrayList<>();
    private int shuffled;
    private String arrivals;

    /**
     * One run. {@code contents} has a count and a checksum for each partition. {@code files} is how many the
     * statement added, or 0 if they were not counted.
     */
    private record Load(Run run, List<String> contents, long files) {
    }

    Etl(Choices choices, Sandbox sandbox, Session hive) {
        suggestions = new Suggestions(choices, sandbox);
        this.choices = choices;
        this.hive = hive;
    }

    /** Makes the sources, and returns the statements that were asked for. */
    List<EtlStatement> prepare() throws SQLException, IOException {
        hive.sql(choices.setup());
        createSources();
        List<EtlStatement> chosen = EtlStatement.ALL.stream().filter(one -> choices.has(one.name())).toList();
        load(chosen.get(0), true, false); // warms the server up
        load(chosen.get(0), false, false);
        return chosen;
    }

    /** Runs the statement into a new target, and drops that. */
    Run run(EtlStatement statement, Map<String, String> settings) throws SQLException, IOException {
        create(statement);
        Run run = execute(statement, settings);
        hive.with(Plan.OFF, () -> hive.sql(statement.drop().replace("$t", TABLE)));
        return run;
    }

    private void create(EtlStatement statement) throws SQLException {
        hive.with(Plan.OFF, () -> hive.sql(statement.create().replace("$t", TABLE)));
    }

    private Run execute(EtlStatement statement, Map<String, String> settings)
        throws SQLException, IOException {
        return hive.with(Plan.and(statement.settings(), settings),
            () -> hive.run(statement.sql().replace("$t", TABLE).replace("$arrivals", arrivals)));
    }

    void measure() throws SQLException, IOException {
        List<EtlStatement> chosen = prepare();
        System.out.println("| statement | stock, s | Ballast, s | ratio | hooks, s | moves, or why none | "
            + String.join(" | ", Claims.NAMES) + " |\n|" + " --- |".repeat(6 + Claims.NAMES.size()));
        for (EtlStatement statement : chosen) {
            race(statement);
            Report.JSON.writeValue(choices.out().resolve("etl.json").toFile(), json);
        }
        sheet.check("of those that Hive writes through a shuffle, 80% get a move and are over 3% faster",
            notFaster.size() <= 0.2 * shuffled, "%d of %d; not %s", shuffled - notFaster.size(), shuffled,
            notFaster);
        double gain = Spread.of(gains.stream().mapToDouble(one -> one)).median();
        sheet.check("a median of 2.0x stock Hive's speed", gain >= 2, "%.2fx", gain);
        sheet.check("none is over 3% slower", slower.isEmpty(), "%s", slower);
        claims.judge(sheet);
        suggestions.judge(sheet);
        System.out.printf("%nThe columns from `rows` on are predicted / real.%n%n");
        sheet.print();
    }

    /** The sources get no column statistics, like files that have just arrived. */
    private void createSources() throws SQLException {
        Bench.say("making the sources");
        hive.with(Plan.and(Plan.OFF, Map.of("hive.stats.column.autogather", "false")), () -> {
            for (String sql : EtlStatement.SOURCES) {
                String folder = sql.contains("$events") ? findFolder("events") : "";
                hive.with(Map.of("mapreduce.job.reduces", sql.contains("$n") ? "4" : "-1"),
                    () -> hive.sql(sql.replace("$n", "" + choices.rows()).replace("$events", folder)));
            }
            arrivals = findFolder("arrivals");
            return null;
        });
    }

    private String findFolder(String table) throws SQLException {
        return hive.sql("select input__file__name from " + table + " limit 1").get(0)
            .replaceAll("/[^/]*$", "");
    }

    private Load load(EtlStatement statement, boolean on, boolean countsFiles)
        throws SQLException, IOException {
        create(statement);
        List<String> before = countsFiles && !statement.before().isEmpty() ? listFiles() : List.of();
        Run run = execute(statement, on ? Map.of() : Plan.OFF);
        long files = countsFiles ? listFiles().stream().filter(file -> !before.contains(file)).count() : 0;
        if (countsFiles) {
            suggestions.followAdvice(statement.name(), run);
        }
        return new Load(run, readAndDrop(statement), files);
    }

    private List<String> readAndDrop(EtlStatement statement) throws SQLException {
        return hive.with(Plan.OFF, () -> {
            List<String> rows = hive.sql("select k, count(x), sum(murmur_hash(id, payload)) from " + TABLE
                + " group by k");
            hive.sql(statement.drop().replace("$t", TABLE));
            return rows.stream().sorted().toList();
        });
    }

    private void followSplitPlans(EtlStatement statement, Load load) throws SQLException, IOException {
        for (List<String> plan : Suggestions.splitPlans(load.run)) {
            create(statement);
            Stream<String> settings = statement.settings().entrySet().stream().map(one -> "set " + one);
            suggestions.attempt(statement.name() + ", split",
                Stream.concat(settings, plan.stream()).toList());
            if (!readAndDrop(statement).equals(load.contents)) {
                suggestions.fail(statement.name() + ": THE TABLE OF A SPLIT PLAN IS WRONG");
            }
        }
    }

    /** The target's files that hold rows. */
    private List<String> listFiles() throws SQLException {
        return hive.with(Plan.OFF, () -> hive.sql("select distinct input__file__name from " + TABLE));
    }

    private void race(EtlStatement statement) throws SQLException, IOException {
        List<Load> stock = new ArrayList<>();
        List<Load> changed = new ArrayList<>();
        for (int turn = 0; turn < 2 * choices.rounds(); turn++) {
            boolean on = (turn + 1) / 2 % 2 == 1; // off, on, on, off
            (on ? changed : stock).add(load(statement, on, on && changed.isEmpty()));
        }
        if (changed.stream().anyMatch(load -> !load.contents.equals(stock.get(0).contents))) {
            throw new Refusal(statement.name() + ": THE TABLE IS WRONG");
        }
        if (changed.stream().anyMatch(load -> load.run.affected() != stock.get(0).run.affected())) {
            throw new Refusal(statement.name() + ": THE COUNT OF ROWS AFFECTED IS WRONG");
        }
        double ratio = seconds(changed) / seconds(stock);
        double hooks = Spread.of(changed.stream().mapToDouble(load -> new Clock(load.run.log()).hook()))
            .median();
        Load first = changed.get(0);
        List<JsonNode> decisions = first.run.decisions();
        List<String> moves = decisions.stream().flatMap(one -> Race.names(one.get("moves")).stream())
            .distinct().toList();
        if (stock.get(0).run.tasks().stream()
            .anyMatch(task -> task.table().contains(TABLE) && task.vertex().startsWith("Reducer"))) {
            shuffled++;
            note(notFaster, ratio > 0.97 || moves.isEmpty(), statement.name());
        }
        gains.add(1 / ratio);
        note(slower, ratio > 1.03, statement.name());
        System.out.printf("| `%s` | %.1f | %.1f | %.2f | %.2f | %s | %s |%n", statement.name(),
            seconds(stock), seconds(changed), ratio, hooks,
            moves.isEmpty() ? decisions.get(0).get("reason").asText() : String.join(", ", moves),
            String.join(" | ", claims.compare(statement, first.run, first.contents, first.files, 1 / ratio)));
        followSplitPlans(statement, first);
        json.addObject().put("name", statement.name()).put("statement", statement.sql())
            .putPOJO("stock_millis", stock.stream().map(load -> load.run.millis()).toList())
            .putPOJO("millis", changed.stream().map(load -> load.run.millis()).toList())
            .put("hook_seconds", hooks).putPOJO("lines", changed.get(0).run.lines())
            .putPOJO("stock_tasks", stock.get(0).run.tasks()).putPOJO("tasks", changed.get(0).run.tasks())
            .putPOJO("records", changed.get(0).run.records());
    }

    private static void note(List<String> names, boolean missed, String name) {
        if (missed) {
            names.add(name);
        }
    }

    private static double seconds(List<Load> loads) {
        return Spread.of(loads.stream().mapToDouble(load -> load.run.millis() / 1e3)).median();
    }
}
