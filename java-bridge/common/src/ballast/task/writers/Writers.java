package ballast.task.writers;

import static ballast.task.writers.Members.IO;
import static ballast.task.writers.Members.field;

import java.lang.reflect.Field;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/** Finds the writers that a file sink gave its last row to. The sink must have one file in each folder. */
final class Writers {
    static final String SINK = FileSinkOperator.class.getName();

    private final Field folder = field(SINK, "fpaths");
    private final Field writers;
    /** The chain of private fields that leads from the sink's writer to ORC's or Parquet's own. */
    private final Field[] inward;

    Writers(FileSinkDesc sink) throws ReflectiveOperationException {
        writers = field(SINK + "$FSPaths", givesIds(sink) ? "updaters" : "outWriters");
        if (writesOrc(sink)) {
            inward = new Field[] {field(
                IO + (givesIds(sink) ? "orc.OrcRecordUpdater" : "orc.OrcOutputFormat$OrcRecordWriter"),
                "writer")};
        } else if (writesParquet(sink)) {
            inward = new Field[] {field(IO + "parquet.write.ParquetRecordWriterWrapper", "realWriter"),
                field(Members.PARQUET + "ParquetRecordWriter", "internalWriter")};
        } else {
            inward = new Field[0];
        }
    }

    static boolean writesOrc(FileSinkDesc sink) {
        return sink.getTableInfo().getOutputFileFormatClassName().startsWith(IO + "orc.");
    }

    static boolean writesParquet(FileSinkDesc sink) {
        return sink.getTableInfo().getOutputFileFormatClassName().startsWith(IO + "parquet.");
    }

    /** Whether the sink's table is full ACID, so that its writer gives each row an id. */
    static boolean givesIds(FileSinkDesc sink) {
        return sink.getWriteType() != AcidUtils.Operation.NOT_ACID && !sink.isMmTable();
    }

    Object folder(FileSinkOperator sink) throws IllegalAccessException {
        return folder.get(sink);
    }

    /** Hive's record writer, or its record updater. */
    Object outer(FileSinkOperator sink) throws IllegalAccessException {
        return ((Object[]) writers.get(folder(sink)))[0];
    }

    /** ORC's or Parquet's own writer. */
    Object inner(FileSinkOperator sink) throws IllegalAccessException {
        Object writer = outer(sink);
        for (Field step : inward) {
            writer = step.get(writer);
        }
        return writer;
    }
}
