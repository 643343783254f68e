package ballast.bench;

import ballast.sandbox.MetastoreTap;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** How long a {@code SELECT 1} waits while eight sessions load, with Ballast off and on in turn. */
final class Waits {
    private static final int SESSIONS = 8;
    private static final int LOADS = 2;
    private static final int SLOW_MILLIS = 50;
    private static final String INSERT = "insert overwrite table $t select id, k from source distribute by k";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Session> loaders = new ArrayList<>();
    private final MetastoreTap metastore;
    private final Session reader;

    private Waits(Sandbox sandbox, MetastoreTap metastore) throws SQLException {
        this.metastore = metastore;
        reader = sandbox.connect();
        reader.sql("set ballast.mode=off; create external table source as select pos id, if(pos % 5 > 0, 0, "
            + "pos % 20) k from " + Workload.numbers(20_000) + " p");
        while (loaders.size() < SESSIONS) {
            Session loader = sandbox.connect();
            loader.sql("set ballast.min.bytes=0; set ballast.history=false; "
                + "set hive.stats.column.autogather=false; "
                + "create external table t" + loaders.size()
                + " (id int) partitioned by (k int) stored as orc");
            loaders.add(loader);
        }
    }

    /** Starts a sandbox of its own, whose metastore can be slowed. */
    static void measure(int rounds, Sheet sheet) throws Exception {
        Bench.say("timing SELECT 1 beside %d loading sessions", SESSIONS);
        try (Sandbox sandbox = new Sandbox(Map.of("tez.runtime.io.sort.mb", "8"));
             MetastoreTap metastore = new MetastoreTap(sandbox)) {
            Waits waits = new Waits(sandbox.start(Sandbox.QUICK), metastore);
            waits.run("apply");
            for (int millis : new int[] {0, SLOW_MILLIS}) {
                waits.compare(millis, rounds, sheet);
            }
        }
    }

    private void compare(int millis, int rounds, Sheet sheet) throws Exception {
        metastore.delay(millis);
        double[] stock = new double[rounds];
        double[] ballast = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            stock[round] = run("off");
            ballast[round] = run("apply");
        }
        Spread off = Spread.of(Arrays.stream(stock));
        Spread on = Spread.of(Arrays.stream(ballast));
        sheet.note("the worst wait of `SELECT 1` beside " + SESSIONS + " loads, with " + millis
            + " ms added to each metastore call, against stock's",
            "%.2fx: %.2f s (%.2f-%.2f) against %.2f s (%.2f-%.2f)", on.median() / off.median(), on.median(),
            on.least(), on.most(), off.median(), off.least(), off.most());
    }

    /** Returns the longest {@code SELECT 1}, in seconds. */
    private double run(String mode) throws Exception {
        List<Future<?>> loads = new ArrayList<>();
        for (Session loader : loaders) {
            String insert = INSERT.replace("$t", "t" + loads.size());
            loader.sql("set ballast.mode=" + mode);
            loads.add(threads.submit(() -> load(loader, insert, mode.equals("apply"))));
        }
        long worst = 0;
        while (!loads.stream().allMatch(Future::isDone)) {
            long start = System.nanoTime();
            reader.sql("select 1");
            worst = Math.max(worst, System.nanoTime() - start);
            Thread.sleep(100);
        }
        for (Future<?> load : loads) {
            load.get();
        }
        return worst / 1e9;
    }

    /**
     * Runs one session's inserts. If {@code reshaped}, Ballast must have reshaped each, so that the waits
     * include all of the analyzer hook's work.
     */
    private static Void load(Session loader, String insert, boolean reshaped) throws Exception {
        for (int i = 0; i < LOADS; i++) {
            Run run = loader.run(insert);
            if (reshaped && !run.decision().has("reshaped")) {
                throw new Refusal("the load was not reshaped: " + run.decision());
            }
        }
        return null;
    }
}
