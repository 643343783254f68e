package ballast.task.blocks;

import ballast.task.kernel.Kind;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.DataTypePhysicalVariation;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatchCtx;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * Describes the rows that a shuffle carries, as its reducers see them: the columns of Hive's key, and then
 * the values. A "value" in this package is one column that is not in the key.
 */
public final class Cargo implements Serializable {
    private static final long serialVersionUID = 1L;

    VectorizedRowBatchCtx batches;
    /** Each of these three arrays has an item for each column of the key, as BinarySortableSerDe needs. */
    boolean[] descending;
    byte[] nullMarks;
    byte[] valueMarks;
    /** Whether the key goes on, past the partition and the bucket, with columns to sort by. */
    boolean sorted;

    /** For Kryo. */
    Cargo() {
    }

    public Cargo(VectorizedRowBatchCtx batches, boolean[] descending, byte[] nullMarks, byte[] valueMarks,
                 boolean sorted) {
        this.batches = batches;
        this.descending = descending;
        this.nullMarks = nullMarks;
        this.valueMarks = valueMarks;
        this.sorted = sorted;
    }

    int keys() {
        return descending.length;
    }

    public int values() {
        return batches.getRowColumnTypeInfos().length - keys();
    }

    TypeInfo[] keyTypes() {
        return Arrays.copyOf(batches.getRowColumnTypeInfos(), keys());
    }

    TypeInfo type(int value) {
        return batches.getRowColumnTypeInfos()[keys() + value];
    }

    /** The places in a reducer's batch of those values that are not {@code packed} as columns. */
    int[] places(boolean[] packed) {
        return IntStream.range(0, values()).filter(value -> !packed[value]).map(value -> keys() + value)
            .toArray();
    }

    TypeInfo[] types(int[] places) {
        return Arrays.stream(places).mapToObj(place -> type(place - keys())).toArray(TypeInfo[]::new);
    }

    /** How the kernel packs a value, or null if it does not and Hive serializes the value. */
    Kind kind(int value) {
        if (!(type(value) instanceof PrimitiveTypeInfo)) {
            return null;
        }
        switch (((PrimitiveTypeInfo) type(value)).getPrimitiveCategory()) {
            case BOOLEAN:
                return Kind.BOOLEAN;
            case BYTE:
                return Kind.TINYINT;
            case SHORT:
                return Kind.SMALLINT;
            case INT:
            case DATE:
                return Kind.INT;
            case LONG:
                return Kind.BIGINT;
            case FLOAT:
                return Kind.FLOAT;
            case DOUBLE:
                return Kind.DOUBLE;
            case STRING:
            case VARCHAR:
            case CHAR:
            case BINARY:
                return Kind.TEXT;
            case DECIMAL:
                DataTypePhysicalVariation[] forms = batches.getRowdataTypePhysicalVariations();
                return forms != null && keys() + value < forms.length
                    && forms[keys() + value] == DataTypePhysicalVariation.DECIMAL_64 ? Kind.DECIMAL : null;
            default:
                return null;
        }
    }
}
