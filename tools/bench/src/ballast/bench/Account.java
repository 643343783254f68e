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
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * {@code ./dev bench --suite account}: whether {@code ballast report} agrees with the clock. Each statement
 * of the suite etl runs in advise mode and then with apply, and what Ballast suggests for it is run too.
 */
final class Account {
    private final Choices choices;
    private final Sandbox sandbox;
    private final Etl etl;
    private final Sheet sheet = new Sheet();
    private final List<String> failed = new ArrayList<>();
    /** These come last, since they change what is known of a source. */
    private final Set<String> analyses = new LinkedHashSet<>();
    private int suggested;

    Account(Choices choices, Sandbox sandbox, Session hive) {
        this.choices = choices;
        this.sandbox = sandbox;
        etl = new Etl(choices, hive);
    }

    void measure() throws SQLException, IOException {
        List<EtlStatement> chosen = etl.prepare();
        Instant start = Instant.now();
        double saved = 0;
        for (EtlStatement statement : chosen) {
            Run advised = etl.run(statement, mode("advise"), run -> { });
            Run applied = etl.run(statement, mode("apply"), run -> follow(statement, advised));
            double seconds = (advised.millis() - applied.millis()) / 1e3;
            saved += seconds;
            Bench.say("%s: promised %.1f s, reported %.1f s, and saved %.1f s of %.1f", statement.name(),
                sum(advised, "would_save"), sum(applied, "saved"), seconds, advised.millis() / 1e3);
        }
        JsonNode report = report(start);
        attempt("the sources", List.copyOf(analyses));
        double reported = report.at("/saved/measured/seconds").asDouble();
        double promised = report.at("/would_save/predicted/seconds").asDouble();
        sheet.check("the report's total is within 15% of the clock's", Math.abs(reported / saved - 1) <= 0.15,
            "%.1f s against %.1f", reported, saved);
        sheet.check("what advise promises is within 25% of what apply saves",
            Math.abs(promised / saved - 1) <= 0.25, "%.1f s against %.1f", promised, saved);
        sheet.check("each statement that is suggested runs", failed.isEmpty(), "%d were run; failures: %s",
            suggested, failed);
        sheet.print();
    }

    private static Map<String, String> mode(String mode) {
        return Map.of("ballast.mode", mode, "ballast.history", "true");
    }

    private static double sum(Run run, String field) {
        return run.records().stream().mapToDouble(one -> one.path(field).path("seconds").asDouble()).sum();
    }

    private void follow(EtlStatement statement, Run run) throws SQLException, IOException {
        for (JsonNode decision : run.decisions()) {
            for (JsonNode piece : decision.get("advice")) {
                List<String> statements = Race.names(piece.get("statements"));
                boolean last = !piece.get("table").asText().contains(Etl.TABLE);
                if (last) {
                    analyses.addAll(statements);
                } else {
                    attempt(statement.name() + ", " + piece.get("rule").asText(), statements);
                }
            }
        }
    }

    /** In a session of their own, since some are SET. */
    private void attempt(String what, List<String> statements) throws SQLException, IOException {
        try (Session other = sandbox.connect()) {
            other.sql(choices.setup() + "; set ballast.mode=off");
            for (String sql : statements) {
                suggested++;
                if (other.run(sql, row -> { }).failure() != null) {
                    failed.add(what + ": " + sql);
                }
            }
            for (String table : other.sql("show tables")) {
                if (table.startsWith(Etl.TABLE + "_")) {
                    other.sql("drop table " + table);
                }
            }
        }
    }

    private JsonNode report(Instant start) throws IOException {
        Path log = choices.out().resolve("account.jsonl");
        Files.copy(sandbox.decisionsFile(), log, StandardCopyOption.REPLACE_EXISTING);
        return Report.JSON.readTree(new ProcessBuilder(Sandbox.COMMAND, "report", "--json", "--since",
            start.toString(), "--html", choices.out().resolve("account.html").toString(), log.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT).start().getInputStream());
    }
}
