package ballast.bridge.host;

import ballast.bridge.base.Json;
import ballast.bridge.read.Expressions;
import ballast.bridge.sample.Sample;
import ballast.bridge.sample.Sampler;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Counts the partitions that a sample of one source falls into. */
final class KeySample implements Sampler.RowSink {
    private static final int MAX_KEYS = 50_000;
    private static final int MAX_CHARS = 4 << 20;

    private final KeyEvaluator evaluator;
    private final Map<List<String>, Key> keys = new LinkedHashMap<>();
    /** The groups of a GROUP BY, by their hashes; null without one. */
    private final Map<Long, Group> groups;
    private double sourceRows;
    private double unlistedRows;
    private long chars;
    private long runs;
    private int block;
    private List<String> last;

    private KeySample(KeyEvaluator evaluator, boolean grouped) {
        this.evaluator = evaluator;
        groups = grouped ? new HashMap<>() : null;
    }

    static ObjectNode take(Scan source, JsonNode budget, HiveConf conf)
        throws IOException, HiveException {
        long start = System.nanoTime();
        Map<String, TypeInfo> columns = Expressions.columns(source.keys);
        columns.putAll(Expressions.columns(source.filters));
        columns.putAll(Expressions.columns(source.groups));
        KeySample counts = new KeySample(new KeyEvaluator(source, columns, conf), budget.has("groups"));
        Sample sample = Sampler.read(conf, source.work, source.operator,
            new ArrayList<>(columns.keySet()), budget.path("bytes").asLong(),
            budget.path("millis").asLong(), budget.path("blocks").asInt(Integer.MAX_VALUE), counts);

        ObjectNode reply = Json.MAPPER.createObjectNode().put("rows", sample.rows)
            .put("blocks", sample.blocks).put("bytes", sample.bytes).put("whole", sample.whole)
            .put("coverage", sample.coverage).put("runs", counts.runs)
            .put("source_rows", counts.sourceRows).put("unlisted_rows", counts.unlistedRows)
            .put("grouped", counts.groups != null);
        Arrays.stream(sample.lengths).forEach(reply.putArray("lengths")::add);
        ArrayNode list = reply.putArray("keys");
        counts.keys.forEach((values, count) -> {
            ObjectNode key = list.addObject().put("rows", count.rows).put("seen", count.seen);
            values.forEach(key.putArray("values")::add);
            if (counts.groups != null) {
                key.put("groups", count.groups).put("lone_groups", count.loneGroups)
                    .put("block_groups", count.blockGroups).put("one_block_groups", count.oneBlockGroups);
            }
        });
        return reply.put("millis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }

    @Override
    public void beginBlock() {
        block++;
    }

    @Override
    public void accept(Object[] row, double weight) throws HiveException {
        sourceRows += weight;
        List<String> key = evaluator.partition(row);
        if (key == null) {
            return;
        }
        runs += key.equals(last) ? 0 : 1;
        last = key;
        Key count = keys.get(key);
        if (count == null && (keys.size() == MAX_KEYS || chars > MAX_CHARS)) {
            unlistedRows += weight;
            return;
        }
        if (count == null) {
            count = new Key();
            keys.put(key, count);
            chars += key.toString().length();
        }
        count.rows += weight;
        count.seen++;
        if (groups != null) {
            count.add(groups.computeIfAbsent(evaluator.group(row), hash -> new Group()), block);
        }
    }

    /** Where one group of a GROUP BY was seen. */
    private static final class Group {
        int rows;
        int blocks;
        int lastBlock;
    }

    /** What was seen of one partition. */
    private static final class Key {
        /** The rows of the source that the {@code seen} rows stand for. */
        double rows;
        int seen;
        int groups;
        /** The groups that were seen in one row only. */
        int loneGroups;
        /** The groups, each counted once for every block that it was seen in. */
        int blockGroups;
        int oneBlockGroups;

        void add(Group group, int block) {
            group.rows++;
            groups += group.rows == 1 ? 1 : 0;
            loneGroups += group.rows == 1 ? 1 : group.rows == 2 ? -1 : 0;
            if (group.lastBlock != block) {
                group.lastBlock = block;
                group.blocks++;
                blockGroups++;
                oneBlockGroups += group.blocks == 1 ? 1 : group.blocks == 2 ? -1 : 0;
            }
        }
    }
}
