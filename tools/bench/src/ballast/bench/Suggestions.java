package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Runs the statements that Ballast suggests in the suite etl: its advice, and its split plans. */
final class Suggestions {
    private final Choices choices;
    private final Sandbox sandbox;
    private final List<String> failed = new ArrayList<>();
    /** Advice for the sources. It is run last, since it changes what Ballast knows of them. */
    private final Set<String> forSources = new LinkedHashSet<>();
    private int count;

    Suggestions(Choices choices, Sandbox sandbox) {
        this.choices = choices;
        this.sandbox = sandbox;
    }

    /** Runs the advice for the run's target, which must still exist, and keeps the other advice for later. */
    void followAdvice(String name, Run run) throws SQLException, IOException {
        for (JsonNode decision : run.decisions()) {
            for (JsonNode piece : decision.get("advice")) {
                List<String> statements = Race.names(piece.get("statements"));
                if (piece.get("table").asText().contains(Etl.TABLE)) {
                    attempt(name + ", " + piece.get("rule").asText(), statements);
                } else {
                    forSources.addAll(statements);
                }
            }
        }
    }

    /** The ways to run the statement in pieces. Each is a list of statements. */
    static List<List<String>> splitPlans(Run run) {
        JsonNode split = run.decisions().get(0).path("split");
        List<List<String>> plans = new ArrayList<>();
        if (split.path("multi_insert").isTextual()) {
            plans.add(List.of(split.get("multi_insert").asText()));
        }
        if (!split.path("batches").isEmpty()) {
            plans.add(Race.names(split.get("batches")));
        }
        return plans;
    }

    /** Runs the statements and records any failure. They get a new session, since some are SET. */
    void attempt(String what, List<String> statements) throws SQLException, IOException {
        try (Session other = sandbox.connect()) {
            other.sql(choices.setup() + "; set ballast.mode=off");
            for (String sql : statements) {
                count += sql.startsWith("set ") ? 0 : 1;
                SQLException failure = other.run(sql, row -> { }).failure();
                if (failure != null) {
                    fail(what + ": " + sql + ": " + failure.getMessage().lines().findFirst().orElse(""));
                }
            }
            for (String table : other.sql("show tables")) {
                if (table.startsWith(Etl.TABLE + "_")) {
                    other.sql("drop table " + table);
                }
            }
        }
    }

    void fail(String what) {
        Bench.say("%s", what);
        failed.add(what);
    }

    void judge(Sheet sheet) throws SQLException, IOException {
        attempt("the sources", List.copyOf(forSources));
        sheet.check("each statement that is suggested runs, and a split plan writes the same rows",
            failed.isEmpty(), "%d were run; failures: %s", count, failed);
    }
}
