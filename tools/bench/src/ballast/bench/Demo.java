package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** {@code ./dev demo}: inserts on real Hive, with Ballast off and on. */
public final class Demo {
    private static final int REDUCERS = 16;
    private static final int BAR = 28;
    private static final String SMALL = "ballast.min.bytes=0 and ballast.file.cost.bytes=8KB";

    private Demo() {
    }

    public static void main(String[] args) throws Exception {
        System.exit(run(Arguments.parse(args, 2_000_000).rows()) ? 0 : 1);
    }

    /** Whether Ballast changed every insert, and each table equals stock Hive's. */
    static boolean run(int rows) throws Exception {
        System.err.println("dev: starting Hive " + Sandbox.HIVE_VERSION);
        try (Sandbox sandbox = new Sandbox(Map.of()).start()) {
            boolean good;
            try (Session hive = sandbox.connect()) {
                good = showSpeed(hive, rows);
            }
            try (Session hive = sandbox.connect()) {
                return showBalance(hive, rows / 6) && good;
            }
        }
    }

    /** A new table, the insert into it, and what it then holds. */
    private record Load(String table, Run run, Contents contents) {
        static Load of(Session hive, Workload workload, String suffix, Map<String, String> settings)
            throws Exception {
            String table = workload + "_" + suffix;
            workload.createTarget(hive, table, workload + "_source");
            String insert = "insert overwrite table " + table + " " + workload.query(workload + "_source");
            Run run = hive.with(settings, () -> hive.run(insert));
            return new Load(table, run, Contents.of(hive, table, workload.buckets() > 0));
        }

        boolean compare(Load stock) {
            boolean same = contents.cells().equals(stock.contents.cells());
            System.out.printf("%s: %,d rows, and the checksums of %,d partitions or buckets.%n",
                same ? "The tables are equal" : "THE TABLES DIFFER", contents.rows(),
                contents.cells().size());
            return same && run.decision().get("outcome").asText().equals("applied");
        }
    }

    private static boolean showBalance(Session hive, int rows) throws Exception {
        Workload workload = Workload.BUCKETS;
        System.out.printf("%n== Balance: %,d rows into 200 uneven partitions of 8 buckets, on %d reducers%n%n"
            + "The sandbox runs two tasks at a time, so the bars show what a cluster would wait for.%n"
            + "They are Tez's own counters. The table is small, so Ballast runs with%n%s.%n%n", rows,
            REDUCERS, SMALL);
        workload.createSource(hive, workload + "_source", rows, false);
        hive.sql("set mapreduce.job.reduces=" + REDUCERS + "; set " + SMALL.replace(" and", "; set")
            + "; set ballast.split=off");
        Load off = Load.of(hive, workload, "off", Plan.OFF);
        Load on = Load.of(hive, workload, "on", Map.of());
        on.run.lines().forEach(System.out::println);
        draw(off.run.writers(off.table), on.run.writers(on.table));
        return on.compare(off);
    }

    private static boolean showSpeed(Session hive, int rows) throws Exception {
        Workload workload = Workload.TRIPLES;
        String source = workload + "_source";
        System.out.printf("%n== Speed: %,d rows of text into ORC, in 200 partitions of 8 sorted buckets%n%n"
            + "No setting is changed for Ballast. Stock Hive needs its limit on partitions raised.%n%n",
            rows);
        workload.createSource(hive, source, rows, false);
        workload.createTarget(hive, "warming", source);
        for (Map<String, String> settings : List.of(Plan.OFF, Map.<String, String>of())) {
            hive.with(settings, () -> hive.sql("insert overwrite table warming select * from ("
                + workload.query(source) + ") q where modified % 5 = 0"));
        }
        // Ballast runs first, so that it gains nothing from a JVM that is still warming up.
        Load on = Load.of(hive, workload, "on", Map.of());
        Load off = Load.of(hive, workload, "off", Plan.OFF);
        System.out.printf("%-12s %8s %6s%n", "", "seconds", "files");
        for (Load load : List.of(off, on)) {
            System.out.printf("%-12s %8.1f %6d%n", load == off ? "stock Hive" : "Ballast",
                load.run.millis() / 1e3, load.contents.files());
        }
        System.out.println();
        on.run.lines().forEach(System.out::println);
        return on.compare(off);
    }

    private static void draw(long[] off, long[] on) {
        long most = Math.max(Arrays.stream(off).max().orElse(1), Arrays.stream(on).max().orElse(1));
        System.out.printf("%nreducer  %-" + (BAR + 11) + "s  %s%n", "Ballast off", "Ballast on");
        for (int i = 0; i < Math.max(off.length, on.length); i++) {
            System.out.printf("%7d  %s  %s%n", i, bar(off, i, most), bar(on, i, most).stripTrailing());
        }
    }

    private static String bar(long[] rows, int reducer, long most) {
        if (reducer >= rows.length) {
            return " ".repeat(BAR + 11);
        }
        int eighths = (int) Math.ceil(8.0 * BAR * rows[reducer] / most);
        return String.format("%,10d %-" + BAR + "s", rows[reducer],
            "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : "▏▎▍▌▋▊▉".charAt(eighths % 8 - 1)));
    }
}
