package ballast.task.blocks;

import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** Fills batches in every way that Hive may: selected, repeating, with NULLs, and with awkward values. */
public record Draws(SplittableRandom random) {
    private static final long[] WHOLE = {0, 1, -1, 127, 128, 255, 256, 65_536, 9_999_999, 10_000_000,
        -10_000_000, Integer.MAX_VALUE + 1L, 999_999_999_999_999_999L, (1L << 53) + 1, Long.MAX_VALUE,
        Long.MIN_VALUE + 1};
    private static final double[] REAL = {0.0, -0.0, 0.1, Double.NaN, Double.longBitsToDouble(-1), 1e300,
        Double.NEGATIVE_INFINITY, Double.MIN_VALUE};
    private static final byte[] LETTERS = "ab  é日\uD83D\uDE00\0\1".getBytes(StandardCharsets.UTF_8);

    /** Each column has about {@code variety} different values. */
    public void fill(VectorizedRowBatch batch, int variety) {
        batch.reset();
        int rows = 1 + random.nextInt(random.nextBoolean() ? 9 : batch.getMaxSize());
        for (ColumnVector column : batch.cols) {
            fill(column, rows, variety, true);
        }
        batch.selectedInUse = random.nextInt(3) == 0;
        int[] chosen = IntStream.range(0, rows)
            .filter(row -> !batch.selectedInUse || row == rows - 1 || random.nextBoolean()).toArray();
        System.arraycopy(chosen, 0, batch.selected, 0, chosen.length);
        batch.size = chosen.length;
    }

    private void fill(ColumnVector column, int rows, int variety, boolean mayRepeat) {
        column.isRepeating = mayRepeat && random.nextInt(8) == 0;
        column.noNulls = random.nextBoolean();
        for (int row = 0; row < rows; row++) {
            set(column, row, new SplittableRandom(random.nextInt(variety)));
            column.isNull[row] = random.nextInt(5) == 0; // it means nothing where noNulls is set
        }
        if (column instanceof ListColumnVector list) {
            list.child.ensureSize(list.childCount, false);
            fill(list.child, list.childCount, variety, false);
        }
    }

    private void set(ColumnVector column, int row, SplittableRandom value) {
        boolean awkward = value.nextInt(4) == 0;
        if (column instanceof LongColumnVector whole) {
            whole.vector[row] = awkward ? WHOLE[value.nextInt(WHOLE.length)]
                : value.nextLong() >> value.nextInt(64);
        } else if (column instanceof DoubleColumnVector real) {
            real.vector[row] = awkward ? REAL[value.nextInt(REAL.length)] : value.nextDouble(-9, 9);
        } else if (column instanceof DecimalColumnVector decimal) {
            decimal.vector[row].set(HiveDecimal.create(value.nextLong(), value.nextInt(12)));
        } else if (column instanceof TimestampColumnVector time) {
            time.set(row, new Timestamp(value.nextLong(-1L << 45, 1L << 45)));
        } else if (column instanceof ListColumnVector list) {
            list.offsets[row] = list.childCount;
            list.lengths[row] = value.nextInt(3);
            list.childCount += (int) list.lengths[row];
        } else {
            byte[] text = new byte[value.nextInt(value.nextInt(50) == 0 ? 3000 : 20)];
            for (int i = 0; i < text.length; i++) {
                text[i] = LETTERS[value.nextInt(LETTERS.length)];
            }
            if (random.nextInt(9) == 0) { // in an array of its own
                ((BytesColumnVector) column).setRef(row, Arrays.copyOf(text, text.length + 1), 0,
                    text.length);
            } else {
                ((BytesColumnVector) column).setVal(row, text);
            }
        }
    }
}
