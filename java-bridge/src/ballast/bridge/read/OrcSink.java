package ballast.bridge.read;

import ballast.task.BatchOperator;
import ballast.task.OrcBatches;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorFileSinkOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat;
import org.apache.hadoop.hive.ql.io.orc.OrcSerde;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/** The guard of whole batches: a file sink that gives each partition's rows to one of Hive's ORC writers. */
public final class OrcSink {
    private OrcSink() {
    }

    /** Null, or why the sink must get its rows one by one. */
    public static String obstacle(Operator<?> sink) {
        FileSinkDesc desc = (FileSinkDesc) sink.getConf();
        if (desc.getTableInfo().getOutputFileFormatClass() != OrcOutputFormat.class
            || !OrcSerde.class.getName().equals(desc.getTableInfo().getSerdeClassName())
            || desc.getTableInfo().isNonNative()) {
            return "the table is not written by Hive's ORC writer";
        }
        if (desc.getWriteType() != AcidUtils.Operation.NOT_ACID && !desc.isMmTable()) {
            return "a full ACID table's writer gives each row an id";
        }
        if (desc.isMultiFileSpray()
            || desc.getDpSortState() == FileSinkDesc.DPSortState.PARTITION_BUCKET_SORTED
            || desc.getLbCtx() != null && desc.getLbCtx().isSkewedStoredAsDir()
            || desc.getTableInfo().getProperties().containsKey("compactiontable")) {
            return "each row chooses its own bucket or subfolder";
        }
        if (sink.getClass() != VectorFileSinkOperator.class || sink.getParentOperators().size() != 1
            || sink.getParentOperators().get(0) instanceof BatchOperator) {
            return "its writers are not vectorized";
        }
        return OrcBatches.fitsHive() ? null : "this Hive's ORC writer is not the one that Ballast knows";
    }
}
