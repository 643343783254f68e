package ballast.bench;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How long {@code ballast survey} takes for a database of many tables. */
final class SurveyTime {
    static final String PART = "survey";

    private static final int TABLES = 1000;
    private static final int PARTITIONS = 10;

    private SurveyTime() {
    }

    static void measure(Sandbox sandbox, Session hive, Sheet sheet) throws SQLException, IOException {
        Bench.say("making %d tables", TABLES);
        String partitions = IntStream.range(0, PARTITIONS).mapToObj(p -> " partition (p=" + p + ")")
            .collect(Collectors.joining());
        hive.sql("create database surveyed");
        for (int i = 0; i < TABLES; i++) {
            hive.sql("create external table surveyed.t" + i + " (id int) partitioned by (p int);"
                + "alter table surveyed.t" + i + " add" + partitions);
        }
        long start = System.nanoTime();
        int read = Report.JSON.readTree(
            new ProcessBuilder(Sandbox.COMMAND, "survey", "surveyed", "--json", "--metastore",
                sandbox.metastoreUri()).redirectError(ProcessBuilder.Redirect.INHERIT).start()
            .getInputStream()).path("read").asInt();
        double seconds = (System.nanoTime() - start) / 1e9;
        sheet.check("ballast survey reads " + TABLES + " tables of " + PARTITIONS + " partitions in under a "
            + "minute", read == TABLES && seconds < 60, "%d in %.1f s", read, seconds);
    }
}
