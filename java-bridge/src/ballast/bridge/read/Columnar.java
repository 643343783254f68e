package ballast.bridge.read;

import ballast.bridge.base.Linkage;
import ballast.task.writers.Batches;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.vector.VectorFileSinkOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;

/** Recognises a file sink that can take whole batches: one ORC or Parquet writer gets each run of rows. */
final class Columnar {
    private static final String IO = "org.apache.hadoop.hive.ql.io.";
    /** Whether this Hive has the members that Batches uses, by format and kind of write. Looking is slow. */
    private static final Map<Object, Boolean> FITS = new ConcurrentHashMap<>();

    private Columnar() {
    }

    /** Null, or why the sink must get its rows one by one. */
    static String obstacle(Operator<?> sink) {
        FileSinkDesc desc = (FileSinkDesc) sink.getConf();
        TableDesc table = desc.getTableInfo();
        boolean parquet = isParquet(table);
        if (!parquet && !isOrc(table)) {
            return "the table is not written by Hive's ORC or Parquet writer";
        }
        if (Insert.changesRows(desc)
            || parquet && desc.getWriteType() != AcidUtils.Operation.NOT_ACID && !desc.isMmTable()) {
            return "its rows change others, which they name by their ids";
        }
        if (desc.isMultiFileSpray() || desc.getLbCtx() != null && desc.getLbCtx().isSkewedStoredAsDir()
            || table.getProperties().containsKey("compactiontable")) {
            return "each row chooses its own bucket or subfolder";
        }
        if (parquet && table.getProperties().getProperty("columns.types", "<").contains("<")) {
            return "Parquet takes nested columns one row at a time";
        }
        if (sink.getClass() != VectorFileSinkOperator.class || sink.getParentOperators().size() != 1
            || !Graph.isHives(sink.getParentOperators().get(0))) {
            return "its writers are not vectorized";
        }
        return FITS.computeIfAbsent(Arrays.asList(parquet, desc.getWriteType(), desc.isMmTable()),
            kind -> (!parquet || Linkage.gap("writers/ParquetBatches") == null) && Batches.fitsHive(desc))
            ? null
            : "this Hive's " + (parquet ? "Parquet" : "ORC") + " writer is not the one that Ballast knows";
    }

    static boolean isOrc(TableDesc table) {
        return has(table, "orc.OrcOutputFormat", "orc.OrcSerde");
    }

    static boolean isParquet(TableDesc table) {
        return has(table, "parquet.MapredParquetOutputFormat", "parquet.serde.ParquetHiveSerDe");
    }

    private static boolean has(TableDesc table, String format, String serde) {
        return table.getOutputFileFormatClass() != null && !table.isNonNative()
            && table.getOutputFileFormatClassName().equals(IO + format)
            && (IO + serde).equals(table.getSerdeClassName());
    }
}
