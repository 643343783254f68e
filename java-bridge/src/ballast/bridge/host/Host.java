package ballast.bridge.host;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import ballast.bridge.read.Expressions;
import ballast.bridge.read.Plan;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Collections;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;

/** Serves what the library asks of Hive during one decision. */
public final class Host {
    /** As in the library's host.h. */
    private static final int METASTORE = 0;
    private static final int EVALUATE = 1;
    private static final int RECALL = 3;
    private static final int ROOM = 5;

    private final HiveConf conf;
    private final Plan plan;
    private final boolean privateValues;
    private final Metastore metastore;
    private volatile String activity = "the file system or YARN";
    private String failure = "";

    public Host(HiveConf conf, Plan plan, boolean privateValues) {
        this(conf, plan, Collections.emptyList(), privateValues);
    }

    /** {@code inputs} are those of the plan. */
    public Host(HiveConf conf, Plan plan, Collection<ReadEntity> inputs, boolean privateValues) {
        this.conf = conf;
        this.plan = plan;
        this.privateValues = privateValues;
        metastore = new Metastore(conf, inputs);
    }

    /**
     * Called from C, to answer one question. If this returns null, C calls {@link #failure} for the reason.
     */
    byte[] serve(int kind, byte[] argument) {
        try {
            if (Thread.currentThread().isInterrupted()) {
                throw new Trouble("the decision was given up");
            }
            if (kind == ROOM) {
                activity = "the quotas and triggers";
                return Json.MAPPER.writeValueAsBytes(
                    Room.describe(Json.MAPPER.readTree(argument), metastore, conf));
            }
            if (kind >= RECALL) {
                activity = "the history";
                return Json.MAPPER.writeValueAsBytes(History.serve(Json.MAPPER.readTree(argument)));
            }
            activity = kind == METASTORE ? "the metastore" : "the source";
            return kind == METASTORE ? metastore.exchange(argument)
                : Json.MAPPER.writeValueAsBytes(read(kind, Json.MAPPER.readTree(argument)));
        } catch (Throwable e) {
            failure = Trouble.describe(e);
            return null;
        } finally {
            activity = "the library";
        }
    }

    /** Called from C. */
    byte[] failure() {
        return failure.getBytes(StandardCharsets.UTF_8);
    }

    /** What a decision that overruns is waiting for. */
    public String activity() {
        return activity;
    }

    /**
     * A source that cannot be read gives a refusal, not an error: it only means less evidence. The cause may
     * quote data, so it is left out where values are private.
     */
    private ObjectNode read(int kind, JsonNode question) {
        Scan source = new Scan(plan, question);
        try {
            return kind == EVALUATE ? evaluate(source, question.path("rows"))
                : KeySample.take(source, question, conf);
        } catch (IOException | HiveException | RuntimeException e) {
            return Json.MAPPER.createObjectNode().put("refusal",
                (kind == EVALUATE ? "the key could not be evaluated" : "no sample could be read")
                    + (privateValues ? "" : ": " + Trouble.describe(e)));
        }
    }

    private ObjectNode evaluate(Scan source, JsonNode rows) throws HiveException {
        KeyEvaluator evaluator = new KeyEvaluator(source, Expressions.columns(source.keys), conf);
        Converter[] fromText = evaluator.inspectors.stream().map(type -> ObjectInspectorConverters
            .getConverter(PrimitiveObjectInspectorFactory.javaStringObjectInspector, type))
            .toArray(Converter[]::new);
        ObjectNode reply = Json.MAPPER.createObjectNode();
        ArrayNode keys = reply.putArray("keys");
        Object[] row = new Object[fromText.length];
        for (JsonNode texts : rows) {
            for (int i = 0; i < row.length; i++) {
                row[i] = fromText[i].convert(texts.path(i).textValue());
            }
            keys.add(Json.MAPPER.<JsonNode>valueToTree(evaluator.partition(row)));
        }
        return reply;
    }
}
