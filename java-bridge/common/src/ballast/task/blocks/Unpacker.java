package ballast.task.blocks;

import ballast.task.AddedOperator;
import ballast.task.attempts.Attempt;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.BinaryObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.slf4j.LoggerFactory;

/**
 * The first operator of a reducer whose shuffle carries blocks. Hive gives it each {@link Parcel} as a row,
 * and it gives the reducer's own first operator the batches that Hive would have made.
 */
public final class Unpacker extends AddedOperator {
    private static final long serialVersionUID = 1L;

    private Cargo cargo;
    private Allowance memory;
    private transient StructObjectInspector parcels;
    private transient StructField binary;
    private transient Decoder decoder;
    private transient Merge merge;
    private transient long rows;
    private transient long records;

    /** For Kryo. */
    Unpacker() {
    }

    public Unpacker(Operator<?> reducer, Cargo cargo, Allowance memory) {
        super(reducer);
        this.cargo = cargo;
        this.memory = memory;
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        parcels = (StructObjectInspector) ((StructObjectInspector) inputObjInspectors[0])
            .getAllStructFieldRefs().get(1).getFieldObjectInspector();
        binary = parcels.getAllStructFieldRefs().get(0);
        outputObjInspector = ObjectInspectorFactory.getStandardStructObjectInspector(
            Arrays.asList(cargo.batches.getRowColumnNames()),
            Arrays.stream(cargo.batches.getRowColumnTypeInfos())
                .map(TypeInfoUtils::getStandardWritableObjectInspectorFromTypeInfo)
                .collect(Collectors.toList()));
        try {
            decoder = new Decoder(cargo);
        } catch (IOException e) {
            throw new HiveException(e);
        }
        rows = 0;
        records = 0;
        Filler filler = new Filler(decoder, batch -> {
            rows += batch.size;
            getChildOperators().get(0).process(batch, 0);
        });
        merge = new Merge(decoder, filler, memory.bytes(), Paths.get(Attempt.tez().getWorkDirs()[0]));
    }

    @Override
    public void process(Object row, int tag) throws HiveException {
        Object parcel = parcels.getStructFieldData(((List<?>) row).get(1), binary);
        records++;
        try {
            merge.add(Parcel.open(((BinaryObjectInspector) binary.getFieldObjectInspector())
                .getPrimitiveJavaObject(parcel), decoder));
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }

    /** Passes on no groups. Hive's groups here are of parcels, and a vectorized reducer is told of none. */
    @Override
    public void startGroup() {
    }

    @Override
    public void endGroup() {
    }

    @Override
    protected void closeOp(boolean abort) throws HiveException {
        try (Merge last = merge) {
            merge = null;
            if (!abort && last != null) {
                last.finish();
                LoggerFactory.getLogger(Unpacker.class).info(
                    "Ballast unpacked {} rows from {} records of the shuffle, with {} runs on the disk", rows,
                    records, last.spills);
            }
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }
}
