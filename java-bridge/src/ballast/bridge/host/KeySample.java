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
    /** For each key: the rows that it stands for, how often it was seen, its groups, and those seen once. */
    private final Map<List<String>, double[]> keys = new LinkedHashMap<>();
    /** How often each group was seen; null without a GROUP BY. */
    private final Map<Long, Integer> groups;
    private double sourceRows;
    private double unlistedRows;
    private long chars;
    private long runs;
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
        ArrayNode list = reply.putArray("keys");
        counts.keys.forEach((values, count) -> {
            ObjectNode key = list.addObject().put("rows", count[0]).put("seen", count[1]);
            values.forEach(key.putArray("values")::add);
            if (counts.groups != null) {
                key.put("groups", count[2]).put("lone_groups", count[3]);
            }
        });
        return reply.put("millis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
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
        double[] count = keys.get(key);
        if (count == null && (keys.size() == MAX_KEYS || chars > MAX_CHARS)) {
            unlistedRows += weight;
            return;
        }
        if (count == null) {
            count = new double[4];
            keys.put(key, count);
            chars += key.toString().length();
        }
        count[0] += weight;
        count[1]++;
        int times = groups == null ? 0 : groups.merge(evaluator.group(row), 1, Integer::sum);
        count[2] += times == 1 ? 1 : 0;
        count[3] += times == 1 ? 1 : times == 2 ? -1 : 0;
    }
}
