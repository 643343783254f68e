package ballast.bridge.edit;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import ballast.bridge.read.Insert;
import ballast.bridge.read.Shuffle;
import ballast.bridge.rebuild.Place;
import ballast.bridge.rebuild.Specification;
import ballast.task.lanes.Gate;
import ballast.task.lanes.LanePolicy;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.apache.hadoop.hive.serde2.SerDeException;

/** Gives a sorted shuffle's feeders lanes. */
final class LanesEdit implements Edit {
    @Override
    public void specify(Instruction edit, Specification wanted) throws Trouble, SerDeException {
        Insert insert = edit.insert();
        Shuffle shuffle = insert.path.shuffle.get();
        LanePolicy policy = read(edit);
        List<Gate> gates = insert.path.bypass.get().gates;
        for (int i = 0; i < gates.size(); i++) {
            Gate gate = gates.get(i);
            int sender = i;
            wanted.put(Place.GATE, insert.graph, shuffle.senders.get(i), () -> {
                // Lanes' writers are numbered after the last reducer, whose count is final by now.
                gate.allow(policy, insert.desc(), shuffle.mostReducers() + sender, gates.size());
                return gate;
            });
        }
    }

    private static LanePolicy read(Instruction edit) {
        LanePolicy policy = new LanePolicy();
        policy.folder = edit.folder().toString();
        policy.tallies = edit.folder("tallies").toString();
        policy.restarts = edit.folder("restarts").toString();
        policy.expected = Json.MAPPER.convertValue(edit.get("expected"), String[][].class);
        policy.anyValue = edit.get("any_value").asLong();
        policy.leastShare = edit.get("least_share").asDouble();
        policy.leastBytes = edit.get("least_bytes").asLong();
        policy.spanBytes = edit.get("span_bytes").asLong();
        policy.mostWriter = edit.get("most_writer").asInt();
        policy.writerBytes = edit.get("writer_bytes").asDouble();
        for (JsonNode json : edit.get("limits")) {
            LanePolicy.Limit limit = new LanePolicy.Limit();
            limit.heap = json.get("heap").asLong();
            limit.mostOpen = json.get("most_open").asInt();
            limit.bufferedBytes = json.get("buffered_bytes").asLong();
            policy.limits.add(limit);
        }
        policy.removesEarlier = edit.get("removes_earlier").asBoolean();
        policy.batches = edit.get("batches").asBoolean();
        return policy;
    }
}
