package ballast.bridge.edit;

import ballast.bridge.read.Insert;
import ballast.bridge.read.Plan;
import ballast.bridge.read.Sink;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.parse.ASTNode;

/** One edit in the library's reply, with the statement whose parts it names by their places. */
final class Instruction {
    final JsonNode json;
    final HiveConf conf;
    /** Null once the statement is compiled. */
    final ASTNode query;
    /** Null until the statement is compiled. */
    final Plan plan;

    private final Path scratch;

    Instruction(JsonNode json, HiveConf conf, ASTNode query, Plan plan, Path scratch) {
        this.json = json;
        this.conf = conf;
        this.query = query;
        this.plan = plan;
        this.scratch = scratch;
    }

    JsonNode get(String field) {
        return json.get(field);
    }

    /** The TOK_INSERT that the field `branch` names. */
    ASTNode branch() {
        return (ASTNode) query.getChild(get("branch").asInt());
    }

    Insert insert() {
        return plan.inserts.get(get("insert").asInt());
    }

    List<Sink> sinks() {
        List<Sink> sinks = new ArrayList<>();
        get("sinks").forEach(place -> sinks.add(plan.sink(place.asInt())));
        return sinks;
    }

    /** The edit's own `folder`, in the statement's scratch folder. */
    Path folder() {
        return new Path(scratch, get("folder").asText());
    }

    /** The `folder` of one of its fields. */
    Path folder(String field) {
        return new Path(scratch, get(field).get("folder").asText());
    }
}
