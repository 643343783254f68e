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
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * {@code ./dev bench --suite account}: whether {@code ballast report} agrees with the clock. The statements
 * of the suites etl and nights are rolled out as the manual says: in advise mode, and then with apply.
 * The clock's saving is against one more run with Ballast off, which the report does not see.
 */
final class Account {
    static final List<String> PARTS = Stream.concat(EtlStatement.ALL.stream().map(EtlStatement::name),
        Nights.NIGHTLY.stream().map(Account::part)).toList();

    /** In each mode. */
    private static final int NIGHTS = 2;

    private final Choices choices;
    private final Sandbox sandbox;
    private final Session hive;
    private final Sheet sheet = new Sheet();

    Account(Choices choices, Sandbox sandbox, Session hive) {
        this.choices = choices;
        this.sandbox = sandbox;
        this.hive = hive;
    }

    private static String part(Workload workload) {
        return "nightly-" + workload;
    }

    void measure() throws SQLException, IOException {
        if (EtlStatement.ALL.stream().anyMatch(statement -> choices.has(statement.name()))) {
            measureEtl();
        }
        List<Workload> nightly = Nights.NIGHTLY.stream().filter(one -> choices.has(part(one))).toList();
        if (!nightly.isEmpty()) {
            measureNights(nightly);
        }
        sheet.print();
    }

    private void measureEtl() throws SQLException, IOException {
        Etl etl = new Etl(choices, sandbox, hive);
        List<EtlStatement> chosen = etl.prepare();
        Instant start = Instant.now();
        double saved = 0;
        for (EtlStatement statement : chosen) {
            Run advised = etl.run(statement, mode("advise"));
            saved += compare(statement.name(), advised, etl.run(statement, mode("off")),
                etl.run(statement, mode("apply")));
        }
        judge("etl", start, saved);
    }

    /** The source grows each night. */
    private void measureNights(List<Workload> workloads) throws SQLException, IOException {
        hive.sql(choices.setup());
        List<Nightly> loads = new ArrayList<>();
        for (Workload workload : workloads) {
            Bench.say("making %s", workload);
            loads.add(new Nightly(hive, workload, choices.rows()));
        }
        loads.get(0).run(0); // warms the server up
        hive.with(Plan.OFF, () -> loads.get(0).run(0));
        Instant start = Instant.now();
        double saved = 0;
        for (Nightly load : loads) {
            List<Run> advised = new ArrayList<>();
            for (int night = 1; night <= 2 * NIGHTS; night++) {
                int today = night;
                if (night <= NIGHTS) {
                    advised.add(hive.with(roomy("advise"), () -> load.run(today)));
                } else {
                    Run applied = hive.with(roomy("apply"), () -> load.run(today));
                    saved += compare(part(load.workload), advised.get(night - NIGHTS - 1),
                        hive.with(Plan.OFF, () -> load.run(today)), applied);
                }
                load.grow(night);
            }
        }
        judge("nights", start, saved);
    }

    private static double compare(String name, Run advised, Run stock, Run applied) {
        double seconds = (stock.millis() - applied.millis()) / 1e3;
        Bench.say("%s: promised %.1f s, reported %.1f s, and saved %.1f s of %.1f", name,
            sum(advised, "would_save"), sum(applied, "saved"), seconds, stock.millis() / 1e3);
        return seconds;
    }

    private void judge(String suite, Instant start, double saved) throws IOException {
        JsonNode report = report(suite, start);
        double reported = report.at("/saved/measured/seconds").asDouble();
        double promised = report.at("/would_save/predicted/seconds").asDouble();
        sheet.check(suite + ": the report's total is within 15% of the clock's",
            Math.abs(reported / saved - 1) <= 0.15, "%.1f s against %.1f", reported, saved);
        sheet.check(suite + ": what advise promises is within 25% of what apply saves",
            Math.abs(promised / saved - 1) <= 0.25, "%.1f s against %.1f", promised, saved);
    }

    private static Map<String, String> mode(String mode) {
        return Map.of("ballast.mode", mode, "ballast.history", "true");
    }

    /** With the raised limit that Hive's own plan needs for some of the nightly loads. */
    private static Map<String, String> roomy(String mode) {
        return Plan.and(Plan.OFF, mode(mode));
    }

    private static double sum(Run run, String field) {
        return run.records().stream().mapToDouble(one -> one.path(field).path("seconds").asDouble()).sum();
    }

    private JsonNode report(String suite, Instant start) throws IOException {
        Path log = choices.out().resolve("account.jsonl");
        Files.copy(sandbox.decisionsFile(), log, StandardCopyOption.REPLACE_EXISTING);
        return Report.JSON.readTree(new ProcessBuilder(Sandbox.COMMAND, "report", "--json", "--since",
            start.toString(), "--html", choices.out().resolve(suite + ".html").toString(), log.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT).start().getInputStream());
    }
}
