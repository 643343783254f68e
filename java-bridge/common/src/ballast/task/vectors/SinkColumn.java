package ballast.task.vectors;

import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/**
 * One column of a file sink's input. It tells which values Hive's conversion to a row would leave as they
 * lie in their vector, so that a writer may take those directly.
 */
public final class SinkColumn {
    /** What {@link #unscaled} returns for a decimal that needs Hive's conversion. */
    public static final long UNFIT = Long.MIN_VALUE;
    private static final int LONG_DIGITS = 18;

    /** A decimal's precision, or the length of a char or varchar. 0 for any other type. */
    public final int precision;
    public final int scale;
    private final PrimitiveCategory category;
    /** The high bits that the type lacks. A vector holds any integer in 64, and a cast leaves them all. */
    private final int spareBits;
    private final long tooLarge;

    SinkColumn(TypeInfo type) {
        category = type instanceof PrimitiveTypeInfo ? ((PrimitiveTypeInfo) type).getPrimitiveCategory()
            : PrimitiveCategory.UNKNOWN;
        precision = type instanceof DecimalTypeInfo ? ((DecimalTypeInfo) type).precision()
            : type instanceof BaseCharTypeInfo ? ((BaseCharTypeInfo) type).getLength() : 0;
        scale = type instanceof DecimalTypeInfo ? ((DecimalTypeInfo) type).scale() : 0;
        spareBits = Long.SIZE - (category == PrimitiveCategory.BYTE ? Byte.SIZE
            : category == PrimitiveCategory.SHORT ? Short.SIZE
            : category == PrimitiveCategory.LONG ? Long.SIZE : Integer.SIZE);
        long power = 1;
        for (int i = 0; i < Math.min(precision, LONG_DIGITS); i++) {
            power *= 10;
        }
        tooLarge = power;
    }

    /** The column's type, or UNKNOWN if it is nested or the vector is not the usual one for it. */
    public PrimitiveCategory kind(ColumnVector vector) {
        return isUsual(vector) ? category : PrimitiveCategory.UNKNOWN;
    }

    private boolean isUsual(ColumnVector vector) {
        switch (category) {
            case BOOLEAN: case BYTE: case SHORT: case INT: case LONG: case DATE:
                return vector instanceof LongColumnVector;
            case FLOAT: case DOUBLE:
                return vector instanceof DoubleColumnVector;
            case STRING: case BINARY: case VARCHAR: case CHAR:
                return vector instanceof BytesColumnVector;
            case TIMESTAMP:
                return vector instanceof TimestampColumnVector;
            case DECIMAL:
                return vector instanceof DecimalColumnVector || vector instanceof Decimal64ColumnVector
                    && ((Decimal64ColumnVector) vector).scale == scale;
            default:
                return false;
        }
    }

    /** Cuts a whole number or a date to the width of its type. */
    public long narrow(long value) {
        return value << spareBits >> spareBits;
    }

    /** Whether a decimal needs no rounding, and has room in its type. */
    public boolean fits(HiveDecimalWritable decimal) {
        return decimal.isSet() && decimal.scale() <= scale
            && decimal.precision() - decimal.scale() <= precision - scale;
    }

    /**
     * A decimal's digits at the type's scale: 150 for 1.5 in a decimal(9,2). {@link #UNFIT} unless the value
     * fits its type, and the type fits a long.
     */
    public long unscaled(ColumnVector vector, int at) {
        if (vector instanceof Decimal64ColumnVector) {
            long value = ((Decimal64ColumnVector) vector).vector[at];
            return -tooLarge < value && value < tooLarge ? value : UNFIT;
        }
        HiveDecimalWritable decimal = ((DecimalColumnVector) vector).vector[at];
        return precision <= LONG_DIGITS && fits(decimal) ? decimal.serialize64(scale) : UNFIT;
    }

    /** Whether text is the same after it is decoded and cut to its type's length. */
    public boolean survivesDecoding(BytesColumnVector text, int at) {
        int characters = Utf8.characters(text.vector[at], text.start[at], text.length[at]);
        return characters >= 0 && (precision == 0 || characters <= precision);
    }
}
