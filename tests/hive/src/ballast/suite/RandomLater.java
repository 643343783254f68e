package ballast.suite;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.CompactOnce;
import ballast.suite.RandomDraw.Storage;
import java.io.File;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The statements that follow a random case's loads, each on both tables, with Ballast off. */
final class RandomLater {
    /** $p is one partition, and $i is the ids that {@link #pickIds} chose. */
    enum Step {
        UPDATE("update $t set v = concat(v, '!') where id in ($i)"),
        DELETE("delete from $t where id in ($i)"),
        MERGE("merge into $t t using (select explode(array($i, -1, -2)) id) p on t.id = p.id "
            + "when matched and p.id % 2 = 0 then delete when matched then update set v = 'merged' "
            + "when not matched then insert values (p.id, 'new', -1)"),
        MINOR_COMPACTION("alter table $t partition ($p) compact 'minor'"),
        MAJOR_COMPACTION("alter table $t partition ($p) compact 'major'"),
        ANALYZE("analyze table $t partition (k) compute statistics"),
        CONCATENATE("alter table $t partition ($p) concatenate"),
        BUCKET_MAP_JOIN("select t.* from $t t join picks p on t.id = p.id");

        private final String sql;

        Step(String sql) {
            this.sql = sql;
        }

        @Override
        public String toString() {
            return name().toLowerCase().replace('_', ' ');
        }
    }

    private static final List<Step> CHANGES = List.of(Step.UPDATE, Step.DELETE, Step.MERGE);
    private static final Map<String, String> BUCKET_JOINS = Map.of("hive.auto.convert.join", "true",
        "hive.convert.join.bucket.mapjoin.tez", "true", "hive.explain.user", "false",
        "hive.disable.unsafe.external.table.operations", "false");

    private final Sandbox sandbox;
    private final Session hive;
    private final RandomDraw draw;
    private final List<Integer> hotKeys;
    private final Map<Step, String> ids = new EnumMap<>(Step.class);
    private final List<String> done = new ArrayList<>();

    RandomLater(Sandbox sandbox, Session hive, RandomDraw draw) {
        this.sandbox = sandbox;
        this.hive = hive;
        this.draw = draw;
        // Each of the two is hot in one of the loads.
        hotKeys = draw.shuffled(List.of(-1, -3));
    }

    /**
     * Gives each change one row of each load in each partition, from an earlier file with each load. So it
     * meets a partition's writers out of order, where a change of many rows meets them from first to last.
     */
    private void pickIds(String table) throws SQLException {
        Map<String, Map<String, List<Integer>>> folders = new TreeMap<>();
        for (String row : hive.sql("select input__file__name, id from " + table)) {
            String[] fields = row.split("\t");
            folders.computeIfAbsent(new File(fields[0]).getParent(), folder -> new TreeMap<>())
                .computeIfAbsent(fields[0], file -> new ArrayList<>()).add(Integer.valueOf(fields[1]));
        }
        for (Map<String, List<Integer>> folder : folders.values()) {
            List<List<Integer>> files = List.copyOf(folder.values());
            int load = files.get(0).get(0) / RandomSources.ROWS;
            List<Integer> file = files.get(Math.max(0, files.size() - 1 - load));
            Collections.sort(file);
            for (Step change : CHANGES) {
                ids.merge(change, file.get(CHANGES.indexOf(change) % file.size()).toString(),
                    (some, id) -> some + ", " + id);
            }
        }
    }

    /** Those that the table's kind allows. A change of rows meets the files as the loads left them. */
    private List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        if (draw.buckets > 0) {
            steps.add(Step.BUCKET_MAP_JOIN);
        }
        List<Step> changes = draw.storage != Storage.FULL_ACID ? List.of() : draw.shuffled(CHANGES);
        List<Step> rest = new ArrayList<>(List.of(Step.ANALYZE));
        changes.forEach(change -> (change == changes.get(0) ? steps : rest).add(change));
        if (draw.storage != Storage.EXTERNAL) {
            rest.addAll(List.of(Step.MINOR_COMPACTION, Step.MAJOR_COMPACTION));
        } else if (draw.buckets == 0) {
            rest.add(Step.CONCATENATE);
        }
        steps.addAll(draw.shuffled(rest));
        return steps;
    }

    /** Tells {@code ran} of each step that worked on both tables. */
    void compare(String stock, String table, Consumer<Step> ran) throws Exception {
        hive.sql(RandomDraw.SORT_BY_DEFAULT);
        if (draw.storage == Storage.FULL_ACID) {
            pickIds(table);
        }
        for (Step step : steps()) {
            List<String> expected;
            try {
                expected = run(step, stock);
            } catch (SQLException e) {
                System.out.println("         no " + step + " on stock Hive's table: " + Seeds.brief(e));
                continue;
            }
            done.add(sql(step, "$t"));
            String check = step + " (" + String.join("; ", done) + ")";
            try {
                RandomTable.checkEqual(expected, run(step, table), "rows after " + check);
            } catch (SQLException e) {
                throw new AssertionError("check of " + check + ": it fails: " + Seeds.brief(e), e);
            }
            ran.accept(step);
        }
    }

    /** Hive may refuse to compact a partition again before it has been cleaned. */
    private int key(Step step) {
        return hotKeys.get(step == Step.MAJOR_COMPACTION ? 1 : 0);
    }

    private String sql(Step step, String table) {
        return step.sql.replace("$t", table).replace("$p", "k='" + key(step) + "'")
            .replace("$i", ids.getOrDefault(step, ""));
    }

    /** The rows that the step gives, or else those that it leaves. */
    private List<String> run(Step step, String table) throws Exception {
        String sql = sql(step, table);
        List<String> rows = new ArrayList<>();
        if (step == Step.BUCKET_MAP_JOIN) {
            rows.addAll(hive.with(BUCKET_JOINS, () -> join(sql)));
        } else {
            hive.sql(sql);
            if (step == Step.MINOR_COMPACTION || step == Step.MAJOR_COMPACTION) {
                compact(table, "k=" + key(step));
            } else if (step == Step.ANALYZE) {
                rows.add("numRows " + new Snapshot(sandbox, hive, table).numRows);
            }
            rows.addAll(hive.sql("select * from " + table));
        }
        Collections.sort(rows);
        return rows;
    }

    private List<String> join(String sql) throws SQLException {
        List<String> plan = hive.sql("explain extended " + sql);
        if (plan.stream().noneMatch(line -> line.contains("BucketMapJoin: true"))) {
            throw new SQLException("Hive plans another join");
        }
        return hive.sql(sql);
    }

    /** The worker reports no failure, and may find nothing to do. Only a new folder shows its work. */
    private void compact(String table, String partition) throws Exception {
        File folder = sandbox.home().resolve("warehouse/" + table + "/" + partition).toFile();
        List<String> before = List.of(folder.list());
        try (Session worker = sandbox.connect()) {
            worker.sql("set hive.exec.pre.hooks=" + CompactOnce.class.getName() + "; show databases");
        }
        List<String> queue = hive.sql("show compactions").stream()
            .filter(line -> line.contains("\t" + table + "\t" + partition + "\t")).toList();
        if (Stream.of(folder.list()).noneMatch(name -> !before.contains(name) && name.matches("[bd].*"))) {
            throw new SQLException("the compaction wrote nothing: " + queue);
        }
        if (queue.stream().noneMatch(line -> line.contains("\tready for cleaning\t"))) {
            throw new SQLException("the compaction did not end well: " + queue);
        }
    }
}
