package ballast.bridge.edit;

import ballast.bridge.base.Trouble;
import ballast.bridge.read.Insert;
import ballast.bridge.read.Shuffle;
import ballast.bridge.rebuild.Place;
import ballast.bridge.rebuild.Specification;
import ballast.task.blocks.Allowance;
import ballast.task.blocks.Cargo;
import ballast.task.blocks.Packer;
import ballast.task.blocks.Unpacker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.OperatorDesc;
import org.apache.hadoop.hive.ql.plan.PlanUtils;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.SerDeException;

/** Has a sorted shuffle carry blocks of columns. */
final class BlocksEdit implements Edit {
    @Override
    public void specify(Instruction edit, Specification wanted) throws Trouble, SerDeException {
        Insert insert = edit.insert();
        Shuffle shuffle = insert.path.shuffle.get();
        BucketKeys.mend(shuffle, wanted);
        Cargo cargo = insert.path.cargo.get();
        Allowance memory = new Allowance(edit.get("span_bytes").asLong(), edit.get("heap_share").asDouble());
        int blockBytes = edit.get("block_bytes").asInt();
        Path faults = edit.folder("faults");
        for (int i = 0; i < shuffle.senders.size(); i++) {
            Operator<?> sender = shuffle.senders.get(i);
            int number = i;
            wanted.put(Place.PACKER, insert.graph, sender,
                () -> new Packer(sender, number, cargo, memory, blockBytes, faults));
        }
        unpack(wanted, shuffle.writer, new Unpacker(shuffle.writer.getReducer(), cargo, memory));
    }

    /**
     * Makes the unpacker the reducer's first operator. Hive then decodes no key, and takes each record's
     * value for one binary column.
     */
    private static void unpack(Specification wanted, ReduceWork writer, Unpacker unpacker) {
        Operator<?> first = writer.getReducer();
        List<Operator<? extends OperatorDesc>> parents = new ArrayList<>(Collections.singleton(unpacker));
        unpacker.setChildOperators(new ArrayList<>(Collections.singleton(first)));
        wanted.change(first.getParentOperators(), parents, first::setParentOperators);
        wanted.<Operator<?>>change(first, unpacker, writer::setReducer);
        wanted.change(true, false, writer::setVectorMode);
        wanted.change(writer.getKeyDesc(), PlanUtils.getReduceKeyTableDesc(Collections.emptyList(), "", ""),
            writer::setKeyDesc);
        wanted.change(writer.getTagToValueDesc(), new ArrayList<>(Collections.singleton(PlanUtils
            .getReduceValueTableDesc(Collections.singletonList(new FieldSchema("parcel", "binary", ""))))),
            writer::setTagToValueDesc);
    }
}
