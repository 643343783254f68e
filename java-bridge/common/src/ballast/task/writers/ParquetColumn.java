package ballast.task.writers;

import ballast.task.vectors.BatchKeys;
import ballast.task.vectors.BatchRows;
import ballast.task.vectors.SinkColumn;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector.PrimitiveCategory;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;

/**
 * Gives the values of a flat column to Parquet's writer for it. One that Hive's own conversion might change
 * goes through that conversion, as does every timestamp.
 */
final class ParquetColumn {
    /** The repetition level of every flat value, and the definition levels of a value and of NULL. */
    private static final int FIRST = 0;
    private static final int PRESENT = 1;
    private static final int ABSENT = 0;
    /** 1583-01-01. From then on, the hybrid and the proleptic calendar give a day the same number. */
    private static final long ONE_CALENDAR = -141_349;
    private static final Binary EMPTY = Binary.fromConstantByteArray(new byte[0]);

    private final BatchRows rows;
    private final int column;
    private final SinkColumn type;
    private final ColumnWriter to;
    private final ParquetValues hive;

    ParquetColumn(BatchRows rows, int column, ColumnWriter to, ParquetValues hive) {
        this.rows = rows;
        this.column = column;
        type = rows.types[column];
        this.to = to;
        this.hive = hive;
    }

    void write(Slice slice) throws Throwable {
        ColumnVector from = rows.vector(slice.batch, column);
        PrimitiveCategory kind = type.kind(from);
        int mask = from == null ? 0 : BatchKeys.mask(from);
        for (int i = 0; i < slice.count; i++) {
            int at = slice.places[slice.from + i] & mask;
            if (from != null && BatchKeys.isNull(from, at)
                || !write(kind, from, at) && !hive.write(column, rows.value(slice.batch, at, column))) {
                to.writeNull(FIRST, ABSENT);
            }
        }
    }

    /** False, with nothing written, for a value that needs Hive's conversion. */
    private boolean write(PrimitiveCategory kind, ColumnVector from, int at) {
        switch (kind) {
            case BOOLEAN:
                to.write(((LongColumnVector) from).vector[at] != 0, FIRST, PRESENT);
                return true;
            case BYTE: case SHORT: case INT: case DATE:
                int number = (int) type.narrow(((LongColumnVector) from).vector[at]);
                if (kind == PrimitiveCategory.DATE && number < ONE_CALENDAR) {
                    return false;
                }
                to.write(number, FIRST, PRESENT);
                return true;
            case LONG:
                to.write(((LongColumnVector) from).vector[at], FIRST, PRESENT);
                return true;
            case FLOAT:
                to.write((float) ((DoubleColumnVector) from).vector[at], FIRST, PRESENT);
                return true;
            case DOUBLE:
                to.write(((DoubleColumnVector) from).vector[at], FIRST, PRESENT);
                return true;
            case STRING: case BINARY: case VARCHAR: case CHAR:
                return writeText(kind, (BytesColumnVector) from, at);
            case DECIMAL:
                return writeDecimal(type.unscaled(from, at));
            default:
                return false;
        }
    }

    private boolean writeText(PrimitiveCategory kind, BytesColumnVector from, int at) {
        if (kind != PrimitiveCategory.BINARY && !type.survivesDecoding(from, at)) {
            return false;
        }
        int length = from.length[at];
        while (kind == PrimitiveCategory.CHAR && length > 0
            && from.vector[at][from.start[at] + length - 1] == ' ') {
            length--;
        }
        to.write(length == 0 ? EMPTY : Binary.fromReusedByteArray(from.vector[at], from.start[at], length),
            FIRST, PRESENT);
        return true;
    }

    /** Parquet stores a decimal's digits in two's complement, with the highest byte first. */
    private boolean writeDecimal(long digits) {
        if (digits == SinkColumn.UNFIT) {
            return false;
        }
        byte[] bytes = new byte[ParquetHiveSerDe.PRECISION_TO_BYTE_COUNT[type.precision - 1]];
        long rest = digits;
        for (int i = bytes.length - 1; i >= 0; i--) {
            bytes[i] = (byte) rest;
            rest >>= Byte.SIZE;
        }
        to.write(Binary.fromConstantByteArray(bytes), FIRST, PRESENT);
        return true;
    }
}
