package ballast.bridge.edit;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.bridge.read.Insert;
import ballast.bridge.read.Shuffle;
import ballast.bridge.rebuild.Place;
import ballast.bridge.rebuild.Specification;
import ballast.task.routing.Cutting;
import ballast.task.routing.KeyColumn;
import ballast.task.routing.Pieces;
import ballast.task.routing.RouteOperator;
import ballast.task.routing.Routing;
import com.fasterxml.jackson.databind.JsonNode;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc.DPSortState;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.ql.plan.TezEdgeProperty;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * Routes a sorted shuffle. If the edit lists no partitions, tasks only fold the keys that share a folder, and
 * then hash them.
 */
final class RouteEdit implements Edit {
    @Override
    public void specify(Instruction edit, Specification wanted) throws Trouble, SerDeException {
        Insert insert = edit.insert();
        Shuffle shuffle = insert.path.shuffle.get();
        // Writers that finish a partition's statistics would each have only a piece of it.
        Trouble.unless(edit.json.findValues("shares").isEmpty() || !insert.path.finishesStatistics(),
            "the routing spreads rows that must stay together");
        BucketKeys.mend(shuffle, wanted);
        Routing routing = build(shuffle, edit.json);
        for (int i = 0; i < shuffle.senders.size(); i++) {
            Operator<?> sender = shuffle.senders.get(i);
            double phase = (i + 0.5) / shuffle.senders.size();
            Cutting cutting = cutting(edit, i);
            wanted.put(Place.ROUTER, insert.graph, sender,
                () -> new RouteOperator(sender, routing, insert.graph.tez == null, phase, cutting));
        }
        // Once keys are folded, the writer may close each file as its key ends.
        if (insert.desc().getDpSortState() == DPSortState.NONE) {
            wanted.change(DPSortState.NONE, DPSortState.PARTITION_SORTED, insert.desc()::setDpSortState);
        }
        ReduceWork writer = shuffle.writer;
        wanted.change(writer.getNumReduceTasks(), edit.get("reducers").asInt(), writer::setNumReduceTasks);
        // Left to itself, Tez would merge reducers while it runs.
        wanted.change(writer.isAutoReduceParallelism(), false, writer::setAutoReduceParallelism);
        for (TezEdgeProperty edge : shuffle.edges) {
            wanted.change(edge.isAutoReduce(), false, automatic -> Dialect.setAutoReduce(edge, automatic));
        }
    }

    /** Null where rows may not be cut. Each sender has its own folder of journals. */
    private static Cutting cutting(Instruction edit, int sender) {
        JsonNode cuts = edit.get("cutting");
        return cuts == null ? null : new Cutting(new Path(edit.folder("cutting"), "" + sender).toString(),
            cuts.get("slack").asDouble(), cuts.get("most_rows").asLong());
    }

    private static Routing build(Shuffle shuffle, JsonNode edit) throws SerDeException {
        Routing.Builder builder = new Routing.Builder(
            shuffle.keys.stream().map(key -> key.column()).toArray(KeyColumn[]::new),
            shuffle.bucket == null ? null : shuffle.bucket.column(),
            (int) edit.path("any_value").asLong(), edit.get("reducers").asInt());
        for (JsonNode partition : edit.path("partitions")) {
            byte[][] values = new byte[shuffle.keys.size()][];
            for (int i = 0; i < values.length; i++) {
                values[i] = shuffle.keys.get(i).encode(partition.path("values").path(i).asText());
            }
            int[] targets = Json.MAPPER.convertValue(partition.get("reducers"), int[].class);
            if (partition.has("shares")) {
                builder.add(values, new Pieces(targets,
                    Json.MAPPER.convertValue(partition.get("shares"), int[].class),
                    partition.path("rows").asLong() / shuffle.senders.size(),
                    partition.path("enough_feeders").asInt()));
            } else {
                builder.add(values, targets);
            }
        }
        return builder.build();
    }
}
