package ballast.hive;

import ballast.host.Host;
import ballast.host.Site;
import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Shuffle;
import ballast.task.Cutting;
import ballast.task.KeyColumn;
import ballast.task.Pieces;
import ballast.task.RouteOperator;
import ballast.task.Routing;
import ballast.task.RowCountOperator;
import ballast.task.StableSort;
import ballast.task.TallyOperator;
import ballast.version.Vars;
import ballast.version.Version;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.DynamicPartitionCtx;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.serde2.SerDeException;
import org.apache.hadoop.util.QuickSort;

/** Changes to one insert's plan: first all worked out, then made all or not at all. */
final class Changes {
    private final HiveConf conf;
    private final Insert insert;
    private final List<Runnable[]> steps = new ArrayList<>();

    Changes(HiveConf conf, Insert insert) {
        this.conf = conf;
        this.insert = insert;
    }

    private void add(Runnable change, Runnable undo) {
        steps.add(new Runnable[] {change, undo});
    }

    void commit() {
        Deque<Runnable> undo = new ArrayDeque<>();
        try {
            for (Runnable[] step : steps) {
                undo.push(step[1]);
                step[0].run();
            }
            undo.clear();
        } finally {
            undo.forEach(Runnable::run);
        }
    }

    /** The branches of a statement share the limits in its settings, so the highest need wins. */
    void raiseLimits(JsonNode limits) {
        limits.fieldNames().forEachRemaining(name -> {
            int value = limits.get(name).asInt();
            if (name.equals(Vars.MAX_PARTITIONS_PER_NODE.varname)) {
                insert.sinks.forEach(sink -> raisePerNode(sink, value));
            } else if (value > conf.getLong(name, 0)) {
                set(name, Integer.toString(value));
            }
        });
    }

    void set(String name, String value) {
        Statement statement = Statement.of(conf);
        String before = conf.getRaw(name);
        add(() -> statement.set(conf, name, value), () -> statement.set(conf, name, before));
    }

    /** The compiler has copied this one into the plan. */
    private void raisePerNode(Operator<?> sink, int value) {
        DynamicPartitionCtx keys = ((FileSinkDesc) sink.getConf()).getDynPartCtx();
        int before = keys.getMaxPartitionsPerNode();
        add(() -> keys.setMaxPartitionsPerNode(Math.max(value, before)),
            () -> keys.setMaxPartitionsPerNode(before));
    }

    /**
     * With no partitions in {@code table}, keys are folded and every cell hashes. {@code journals} is a
     * folder of the statement's own if a feeder's rows may be cut, or else null.
     */
    void route(Shuffle shuffle, int reducers, JsonNode table, Path journals) throws SerDeException {
        Routing routing = build(shuffle, reducers, table);
        for (int i = 0; i < shuffle.senders.size(); i++) {
            Operator<?> sender = shuffle.senders.get(i);
            Cutting cutting = journals == null ? null : new Cutting(new Path(journals, "" + i).toString(),
                table.at("/cutting/slack").asDouble(),
                table.at("/cutting/most_rows").asLong() / countSendersBeside(sender));
            attach(new RouteOperator(sender, routing, insert.graph.tez() == null,
                (i + 0.5) / shuffle.senders.size(), cutting), sender, false);
        }
        // Left to itself, Tez would merge reducers while it runs.
        ReduceWork writer = shuffle.writer;
        Integer planned = writer.getNumReduceTasks();
        boolean automatic = writer.isAutoReduceParallelism();
        add(() -> writer.setNumReduceTasks(reducers), () -> writer.setNumReduceTasks(planned));
        add(() -> writer.setAutoReduceParallelism(false),
            () -> writer.setAutoReduceParallelism(automatic));
        for (TezEdgeProperty edge : shuffle.edges) {
            boolean before = edge.isAutoReduce();
            add(() -> Version.DIALECT.setAutoReduce(edge, false),
                () -> Version.DIALECT.setAutoReduce(edge, before));
        }
    }

    /** The branches of a multi-insert share one task's heap. */
    private long countSendersBeside(Operator<?> sender) {
        return insert.graph.operators().stream().filter(other -> other.getConf() instanceof ReduceSinkDesc
            && insert.graph.vertex(other) == insert.graph.vertex(sender)).count();
    }

    private static Routing build(Shuffle shuffle, int reducers, JsonNode table) throws SerDeException {
        Routing.Builder builder = new Routing.Builder(
            shuffle.keys.stream().map(key -> key.column()).toArray(KeyColumn[]::new),
            shuffle.bucket == null ? null : shuffle.bucket.column(),
            (int) table.path("any_value").asLong(), reducers);
        for (JsonNode partition : table.path("partitions")) {
            byte[][] values = new byte[shuffle.keys.size()][];
            for (int i = 0; i < values.length; i++) {
                values[i] = shuffle.keys.get(i).encode(partition.path("values").path(i).asText());
            }
            int[] targets = numbers(partition.path("reducers"));
            if (shuffle.bucket != null || targets.length == 1) {
                builder.add(values, targets);
            } else {
                builder.add(values, new Pieces(targets, numbers(partition.path("shares")),
                    partition.path("rows").asLong() / shuffle.senders.size(),
                    partition.path("enough_feeders").asInt()));
            }
        }
        return builder.build();
    }

    private static int[] numbers(JsonNode list) {
        return list.isArray() ? Host.JSON.convertValue(list, int[].class) : new int[0];
    }

    /** The setting serves every shuffle of the statement, and a sorter that someone has chosen stays. */
    void keepOrder() {
        boolean tez = insert.graph.tez() != null;
        String sorter = tez ? "tez.runtime.internal.sorter.class" : "map.sort.class";
        String usual = QuickSort.class.getName();
        if (conf.getTrimmed(sorter, Site.engines().getTrimmed(sorter, usual)).equals(usual)
            && TaskJar.reachesEngine(conf, tez)) {
            add(() -> TaskJar.send(conf, tez), () -> { });
            set(sorter, StableSort.class.getName());
        }
    }

    void tally(Path folder) {
        Operator<?> sink = insert.sinks.get(0);
        attach(new TallyOperator(sink, folder), sink, false);
    }

    void keepRowCounts() {
        Operator<?> sink = insert.sinks.get(0);
        attach(new RowCountOperator(sink), sink, true);
    }

    /** The writers no longer close a partition's file when the next partition begins. */
    void keepFilesOpen() {
        for (Operator<?> sink : insert.sinks) {
            FileSinkDesc desc = (FileSinkDesc) sink.getConf();
            FileSinkDesc.DPSortState before = desc.getDpSortState();
            add(() -> desc.setDpSortState(FileSinkDesc.DPSortState.NONE), () -> desc.setDpSortState(before));
        }
    }

    /** As a sibling of {@code sink}, in place of any that routed it before. Siblings close in their order. */
    private void attach(Operator<? extends OperatorDesc> child, Operator<?> sink, boolean first) {
        Operator<?> parent = insert.graph.parents(sink).get(0);
        child.setParentOperators(new ArrayList<>(Collections.singleton(parent)));
        List<Operator<?>> before = parent.getChildOperators();
        List<Operator<?>> after = Graph.children(parent);
        after.removeIf(old -> old instanceof RouteOperator && ((RouteOperator) old).sink() == sink);
        after.add(first ? 0 : after.size(), child);
        // The jar is not taken back: another branch, or an earlier hook, may need it too.
        add(() -> TaskJar.send(conf, insert.graph.tez() != null), () -> { });
        add(() -> parent.setChildOperators(after), () -> parent.setChildOperators(before));
    }
}
