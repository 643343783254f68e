package ballast.bridge.load;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.ql.metadata.Table;

/** The library's edit {@code load}, for one table. protocol/reply.json explains its fields. */
final class Order {
    final Table table;
    final List<String> calls = new ArrayList<>();
    final long patienceMillis;
    /** The counts of threads that load partitions and that move files; 0 where Hive's own number stays. */
    final int loaders;
    final int movers;

    Order(Table table, JsonNode edit) {
        this.table = table;
        edit.get("calls").forEach(call -> calls.add(call.asText()));
        patienceMillis = edit.get("patience_millis").asLong();
        loaders = edit.path("loaders").asInt();
        movers = edit.path("movers").asInt();
    }
}
