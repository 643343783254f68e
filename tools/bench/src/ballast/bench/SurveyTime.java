package ballast.bench;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** How long {@code ballast survey} takes for a database of many tables. */
final class SurveyTime {
    static final String PART = "survey";

    private static final int TABLES = 1000;
    private static final int PARTITIONS = 10;

    private SurveyTime() {
    }

    /** All tables share these folders. Each has one sparse file, whose size the metastore records. */
    private static String makePartitions(Path home) throws IOException {
        StringBuilder clauses = new StringBuilder();
        for (int p = 0; p < PARTITIONS; p++) {
            Path folder = Files.createDirectories(home.resolve("p=" + p));
            try (RandomAccessFile file = new RandomAccessFile(folder.resolve("000000_0").toFile(), "rw")) {
                file.setLength((10L << 30) / (p + 1) / (p + 1));
            }
            clauses.append(" partition (p=" + p + ") location '" + folder + "'");
        }
        return clauses.toString();
    }

    static void measure(Sandbox sandbox, Session hive, Sheet sheet) throws SQLException, IOException {
        Bench.say("making %d tables", TABLES);
        String partitions = makePartitions(sandbox.home().resolve("surveyed"));
        hive.sql("create database surveyed");
        for (int i = 0; i < TABLES; i++) {
            hive.sql("create external table surveyed.t" + i + " (id int) partitioned by (p int) "
                + "stored as orc;"
                + "alter table surveyed.t" + i + " add" + partitions);
        }
        long start = System.nanoTime();
        JsonNode survey = Report.JSON.readTree(
            new ProcessBuilder(Sandbox.COMMAND, "survey", "surveyed", "--json", "--metastore",
                sandbox.metastoreUri()).redirectError(ProcessBuilder.Redirect.INHERIT).start()
            .getInputStream());
        int read = survey.path("tables").size();
        double seconds = (System.nanoTime() - start) / 1e9;
        sheet.check("ballast survey ranks " + TABLES + " tables of " + PARTITIONS + " partitions in under a "
            + "minute", read == TABLES && seconds < 60, "%d in %.1f s", read, seconds);
    }
}
