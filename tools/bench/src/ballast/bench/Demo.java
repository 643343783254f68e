package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.util.Arrays;
import java.util.Map;

/** {@code ./dev demo}: skewed inserts on real Hive, with Ballast off and on. */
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
                good = showBalance(hive, rows / 3);
            }
            try (Session hive = sandbox.connect()) {
                return showSpeed(hive, rows) && good;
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
        Workload workload = Workload.HOT;
        System.out.printf("%n== Speed: %,d rows into 61 partitions, 90%% of them in one. No setting is "
            + "changed%n%n",
            rows);
        workload.createSource(hive, workload + "_source", rows, false);
        Load[] loads = new Load[4];
        for (int i = 0; i < loads.length; i++) { // the first two warm the JVM up
            loads[i] = Load.of(hive, workload, "load" + i,
                i % 2 == 0 ? Map.of("ballast.mode", "off") : Map.of());
        }
        loads[3].run.lines().forEach(System.out::println);
        boolean good = loads[3].compare(loads[2]);
        System.out.printf("%n%-12s %8s %6s%n", "", "seconds", "files");
        for (int i = 2; i < loads.length; i++) {
            System.out.printf("%-12s %8.1f %6d%n", i == 2 ? "stock Hive" : "Ballast",
                loads[i].run.millis() / 1e3,
                loads[i].contents.files());
        }
        return good;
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
