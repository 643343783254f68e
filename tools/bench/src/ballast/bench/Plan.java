package ballast.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One way to write a workload's table. */
record Plan(String name, Kind kind, Map<String, String> settings, String statement) {
    /**
     * A PEER is stock Hive, by default or with settings by hand. An UNSAFE plan can lose rows when a task is
     * run again. The FLOOR writes the same rows with no partitions, to show what partitioning costs.
     */
    enum Kind { PEER, UNSAFE, BALLAST, FLOOR, SPARK }

    static final String STOCK = "stock";
    static final String FLOOR = "the floor";
    static final String UNSORTED = "sorted shuffle off";
    static final String SHORT_WAITS = "short waits for HDFS";
    static final String MULTI_INSERT = "multi-insert of 11";
    static final String BALLAST = "Ballast";
    /**
     * Follows "Ballast" in the name of a candidate: a plan that Ballast weighed and did not choose, which is
     * timed by turning the other moves off.
     */
    static final String ONLY = ", only ";
    static final String REDUCERS = "mapreduce.job.reduces";
    static final String SORTED = "sorted shuffle";
    static final String MERGED = "no shuffle, files merged";
    /** Turns Ballast off, and raises the limit that stock Hive would hit: it counts buckets as partitions. */
    static final Map<String, String> OFF = Map.of("ballast.mode", "off",
        "hive.exec.max.dynamic.partitions.pernode", "2000");

    private static final int RANGES = 11;

    /** The plans of one insert. */
    record Maker(Workload workload, String source, String table, boolean hive3) {
        Plan stock() {
            return peer(STOCK, Map.of());
        }

        Plan floor() {
            return new Plan(FLOOR, Kind.FLOOR, OFF,
                "insert overwrite table " + flatTable() + " " + workload.query(source));
        }

        String flatTable() {
            return table + "_flat";
        }

        Plan ballast(String suffix, Map<String, String> settings) {
            return new Plan(BALLAST + suffix, Kind.BALLAST,
                and(and(settings, workload.target.settings()), Map.of("ballast.mode", "apply")),
                insert() + workload.query(source));
        }

        /** Ballast with every move of {@code known} turned off, except {@code moves}. */
        Plan only(List<String> moves, List<String> known) {
            return ballast(ONLY + (moves.isEmpty() ? "what keeps the files" : String.join(" and ", moves)),
                Map.of("ballast.moves.off",
                    known.stream().filter(move -> !moves.contains(move)).collect(Collectors.joining(","))));
        }

        /** Stock Hive with the shorter waits for HDFS that Ballast sets. */
        Plan shortWaits() {
            String hdfs = "dfs.client.block.write.locateFollowingBlock.";
            return peer(SHORT_WAITS, Map.of(hdfs + "initial.delay.ms", "7", hdfs + "retries", "11"));
        }

        Plan unsorted() {
            return peer(UNSORTED, sorting(false));
        }

        /** The sorted shuffle. If {@code reducers} is 0, Hive chooses their number. */
        Plan sorted(int reducers) {
            return peer(SORTED,
                and(sorting(true), reducers > 0 ? Map.of(REDUCERS, "" + reducers) : Map.of()));
        }

        Plan merged() {
            return peer(MERGED, and(sorting(false), Map.of("hive.merge.tezfiles", "true")));
        }

        Plan random() {
            return new Plan("DISTRIBUTE BY rand() (unsafe)", Kind.UNSAFE, byHand(),
                insert() + "select * from (" + workload.query(source) + ") q distribute by "
                    + workload.target.keys().names() + ", rand()");
        }

        /** A multi-insert whose branches share the last key's {@code values} evenly, in ranges. */
        Plan multiInsert(List<String> values) {
            List<Columns.Column> keys = workload.target.keys().all();
            String key = keys.get(keys.size() - 1).name();
            boolean numbers = keys.get(keys.size() - 1).type().equals("bigint");
            List<String> cuts = values.stream().filter(value -> !value.startsWith("__"))
                .sorted(numbers ? Comparator.comparingLong(Long::parseLong) : Comparator.naturalOrder())
                .map(value -> numbers ? value : "'" + value + "'").toList();
            List<String> branches = new ArrayList<>();
            for (int i = 0; i < RANGES; i++) {
                String from = i == 0 ? key + " is null or "
                    : key + " >= " + cuts.get(i * cuts.size() / RANGES);
                String to = i == RANGES - 1 ? ""
                    : (i == 0 ? "" : " and ") + key + " < " + cuts.get((i + 1) * cuts.size() / RANGES);
                branches.add(insert() + "select * where " + from + to);
            }
            return new Plan(MULTI_INSERT, Kind.PEER, byHand(),
                "from (" + workload.query(source) + ") q " + String.join(" ", branches));
        }

        /**
         * The settings of the rewritten statements. For a bucketed table the sorted shuffle is off, as it was
         * when these rewrites became common. With it on, Hive 4 fails on DISTRIBUTE BY rand() into buckets.
         */
        private Map<String, String> byHand() {
            return (workload.buckets() > 0 ? unsorted() : stock()).settings();
        }

        private String insert() {
            return "insert overwrite table " + table + " partition (" + workload.target.spec() + ") ";
        }

        private Map<String, String> sorting(boolean on) {
            return hive3 ? Map.of("hive.optimize.sort.dynamic.partition", "" + on)
                : Map.of("hive.optimize.sort.dynamic.partition.threshold", on ? "1" : "-1");
        }

        private Plan peer(String name, Map<String, String> settings) {
            return new Plan(name, Kind.PEER, and(and(settings, workload.target.settings()), OFF),
                insert() + workload.query(source));
        }
    }

    static Map<String, String> and(Map<String, String> some, Map<String, String> more) {
        Map<String, String> all = new HashMap<>(some);
        all.putAll(more);
        return all;
    }
}
