package ballast.bridge.edit;

import ballast.bridge.base.Trouble;
import ballast.bridge.read.Freight;
import ballast.bridge.read.Insert;
import ballast.bridge.read.Shuffle;
import ballast.task.blocks.Allowance;
import ballast.task.blocks.Cargo;
import ballast.task.blocks.Packer;
import ballast.task.blocks.Unpacker;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.SerDeException;

/** The edit that has a sorted shuffle carry blocks. */
final class Packing {
    private Packing() {
    }

    static void install(Edits edits, Insert insert, Shuffle shuffle, JsonNode edit)
        throws SerDeException, Trouble {
        Cargo cargo = Freight.of(insert, shuffle);
        Allowance memory = new Allowance(edit.get("span_bytes").asLong(), edit.get("heap_share").asDouble());
        edits.last(() -> { // after any gate, so that lanes' rows never come here
            for (int i = 0; i < shuffle.senders.size(); i++) {
                Operator<?> sender = shuffle.senders.get(i);
                edits.interpose(new Packer(sender, i, cargo, memory, edit.get("block_bytes").asInt(),
                    edits.folder(edit.get("faults"))), sender);
            }
            unpack(edits, shuffle.writer, new Unpacker(shuffle.writer.getReducer(), cargo, memory));
        });
    }

    /** Hive then reads no key, and one binary for each record. */
    private static void unpack(Edits edits, ReduceWork writer, Unpacker unpacker) {
        Operator<?> first = writer.getReducer();
        List<Operator<? extends OperatorDesc>> parents = new ArrayList<>(Collections.singleton(unpacker));
        unpacker.setChildOperators(new ArrayList<>(Collections.singleton(first)));
        edits.change(first.getParentOperators(), parents, first::setParentOperators);
        edits.<Operator<?>>change(first, unpacker, writer::setReducer);
        edits.change(true, false, writer::setVectorMode);
        edits.change(writer.getKeyDesc(), PlanUtils.getReduceKeyTableDesc(Collections.emptyList(), "", ""),
            writer::setKeyDesc);
        edits.change(writer.getTagToValueDesc(), new ArrayList<>(Collections.singleton(PlanUtils
            .getReduceValueTableDesc(Collections.singletonList(new FieldSchema("parcel", "binary", ""))))),
            writer::setTagToValueDesc);
    }
}
