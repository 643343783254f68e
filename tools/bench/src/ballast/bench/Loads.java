package ballast.bench;

import ballast.sandbox.MetastoreTap;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** {@code ./dev bench --suite load}: an insert's calls to the metastore, and its time after the job. */
record Loads(Choices choices, MetastoreTap metastore, Session hive) {
    private static final List<Integer> PARTITIONS = List.of(365, 1800);
    private static final int ROWS_IN_PARTITION = 20;
    /** Each round loads a new table, and then its partitions again. */
    private static final List<String> STEPS = List.of("new partitions", "OVERWRITE", "INTO");

    static final List<String> PARTS = Stream.of("plain", "acid")
        .flatMap(kind -> PARTITIONS.stream().map(count -> kind + "-" + count)).toList();

    private record Load(int calls, double seconds) {
    }

    void measure() throws SQLException, IOException {
        hive.sql(choices.setup() + "; set hive.exec.max.dynamic.partitions=2000;"
            + "set hive.exec.max.dynamic.partitions.pernode=2000");
        hive.sql(hive.sql("select version()").get(0).startsWith("3.")
            ? "set hive.optimize.sort.dynamic.partition=true"
            : "set hive.optimize.sort.dynamic.partition.threshold=1");
        Sheet sheet = new Sheet();
        List<String> parts = PARTS.stream().filter(choices::has).toList();
        round(parts.get(0).startsWith("acid"), 100, true); // to warm the server up
        for (String part : parts) {
            race(part, part.startsWith("acid"), Integer.parseInt(part.replaceAll("\\D", "")), sheet);
        }
        sheet.print();
        Report.JSON.writeValue(choices.out().resolve("load.json").toFile(), sheet.rows());
    }

    private void race(String part, boolean acid, int partitions, Sheet sheet)
        throws SQLException, IOException {
        List<List<Load>> stock = new ArrayList<>();
        List<List<Load>> ballast = new ArrayList<>();
        for (int round = 0; round < choices.rounds(); round++) {
            for (boolean on : List.of(round % 2 == 1, round % 2 == 0)) {
                (on ? ballast : stock).add(round(acid, partitions, on));
            }
        }
        for (int step = 0; step < STEPS.size(); step++) {
            String name = "`%s`, %s: ".formatted(part, STEPS.get(step));
            sheet.note(name + "calls", "%.0f, against %.0f", spread(ballast, step, Load::calls).most(),
                spread(stock, step, Load::calls).most());
            double off = spread(stock, step, Load::seconds).median();
            double on = spread(ballast, step, Load::seconds).median();
            sheet.note(name + "the speed against stock Hive after the job", "%.2fx: %.2f s against %.2f s",
                off / on, on, off);
        }
    }

    private static Spread spread(List<List<Load>> rounds, int step, ToDoubleFunction<Load> measure) {
        return Spread.of(rounds.stream().map(round -> round.get(step)).mapToDouble(measure));
    }

    private List<Load> round(boolean acid, int partitions, boolean on) throws SQLException, IOException {
        metastore.delay(0);
        int rows = partitions * ROWS_IN_PARTITION;
        hive.sql("set ballast.mode=off; create external table if not exists source" + partitions
            + " (id int, v string, k int); insert overwrite table source" + partitions + " select pos, "
            + "concat('v', pos), pos % " + partitions + " from " + Workload.numbers(rows) + " p; create "
            + (acid ? "" : "external ") + "table target (id int, v string) partitioned by (k int) stored as "
            + "orc tblproperties ('" + (acid ? "transactional" : "external.table.purge") + "'='true')");
        List<Load> loads = new ArrayList<>();
        hive.sql("set ballast.mode=" + (on ? "apply" : "off"));
        metastore.delay(choices.lag());
        for (String step : STEPS) {
            metastore.take();
            Run run = hive.run("insert " + (step.equals("INTO") ? "into" : "overwrite")
                + " table target partition (k) select id, v, k from source" + partitions);
            Map<String, Integer> calls = metastore.take();
            loads.add(new Load(MetastoreTap.total(calls), new Clock(run.log()).loading()));
            Bench.say("%d partitions, %s, %s: %.2f s after the job; %s", partitions, step,
                on ? Plan.BALLAST : Plan.STOCK, loads.get(loads.size() - 1).seconds, calls);
        }
        metastore.delay(0);
        // Derby fails on a lock for each of 1,800 partitions. Hive 4 can take one for the table.
        hive.sql("set ballast.mode=off" + (Sandbox.isHive3() ? "" : "; set hive.locks.max.partitions=100"));
        if (!hive.sql("select count(*), count(distinct k) from target")
            .equals(List.of(2 * rows + "\t" + partitions))) {
            throw new Refusal("the table does not have the rows that were loaded");
        }
        hive.sql("drop table target" + (Sandbox.isHive3() ? "" : "; reset hive.locks.max.partitions"));
        return loads;
    }
}
