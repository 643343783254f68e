package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Session;
import ballast.sandbox.TaskRecord;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/** {@code ./dev bench --suite etl}: many kinds of statement, each with Ballast off and on. */
final class Etl {
    static final String TABLE = "etl_target";

    private final Choices choices;
    private final Session hive;
    private final Sheet sheet = new Sheet();
    private final ArrayNode json = Report.JSON.createArrayNode();
    private final List<String> slower = new ArrayList<>();
    private final List<String> notFaster = new ArrayList<>();
    private final List<String> misjudged = new ArrayList<>();
    private final List<Double> gains = new ArrayList<>();
    private int shuffled;
    private String arrivals;

    /** {@code contents} has a count and a checksum for each partition. The statement added the files. */
    private record Load(Run run, List<String> contents, long files) {
    }

    Etl(Choices choices, Session hive) {
        this.choices = choices;
        this.hive = hive;
    }

    interface Sequel {
        void follow(Run run) throws SQLException, IOException;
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

    /** Runs the statement into a new target, which is still there for the sequel. */
    Run run(EtlStatement statement, Map<String, String> settings, Sequel sequel)
        throws SQLException, IOException {
        create(statement);
        Run run = execute(statement, settings);
        sequel.follow(run);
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
            + "rows | busiest writer | files |\n|" + " --- |".repeat(9));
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
        sheet.check("each prediction is within 2x, or is marked unknown", misjudged.isEmpty(), "not %s",
            misjudged);
        System.out.printf("%nThe last three columns are predicted / real.%n%n");
        sheet.print();
    }

    /** With no column statistics, as files that have just arrived. */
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
        return hive.with(Plan.OFF, () -> {
            List<String> rows = hive.sql("select k, count(x), sum(murmur_hash(id, payload)) from " + TABLE
                + " group by k");
            hive.sql(statement.drop().replace("$t", TABLE));
            return new Load(run, rows.stream().sorted().toList(), files);
        });
    }

    /** Those that hold rows. */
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
        List<JsonNode> decisions = changed.get(0).run.decisions();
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
            comparePrediction(statement, changed.get(0)));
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

    /**
     * A MERGE has several inserts: its files are those of all, and its rows those of the last. The busiest
     * writer is a reducer where there are any, since lanes have the rest. A static insert has no prediction.
     */
    private String comparePrediction(EtlStatement statement, Load load) {
        List<JsonNode> audits = load.run.records().stream().filter(line -> line.has("actual")).toList();
        JsonNode audit = audits.isEmpty() ? MissingNode.getInstance() : audits.get(audits.size() - 1);
        JsonNode predicted = audit.path("predicted");
        double rows = audit.path("actual").has("rows") ? audit.at("/actual/rows").asDouble()
            : load.contents.stream().mapToDouble(line -> Double.parseDouble(line.split("\t")[1])).sum();
        LongSummaryStatistics writers = load.run.tasks().stream().filter(task -> task.table().contains(TABLE))
            .mapToLong(TaskRecord::rows).summaryStatistics();
        double busiest = audit.path("actual").has("busiest_rows")
            ? audit.at("/actual/busiest_rows").asDouble() / rows
            : writers.getMax() / (statement.before().isEmpty() ? writers.getSum() : rows); // not the deletes
        double expected = predicted.path("rows").asDouble();
        return String.join(" | ",
            pair(statement.name() + "'s rows", knows(audit, "rows"), expected, rows, "%,.0f"),
            pair(statement.name() + "'s busiest writer", knows(audit, "shares"),
                100 * predicted.path("busiest_rows").asDouble() / expected, 100 * busiest, "%.0f%%"),
            pair(statement.name() + "'s files",
                knows(audit, "shares") && audits.stream().allMatch(one -> knows(one, "shares")),
                audits.stream().mapToDouble(one -> one.at("/predicted/files").asDouble()).sum(), load.files,
                "%,.0f"));
    }

    private static boolean knows(JsonNode audit, String what) {
        return audit.path("predicted").has("rows") && !audit.at("/predicted/guessed").has(what);
    }

    private String pair(String what, boolean known, double predicted, double real, String format) {
        note(misjudged, known && (predicted > 2 * real || real > 2 * predicted), what);
        return (known ? format.formatted(predicted) : "unknown") + " / " + format.formatted(real);
    }
}
