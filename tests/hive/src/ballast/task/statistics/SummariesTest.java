package ballast.task.statistics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import ballast.task.blocks.Draws;
import ballast.task.kernel.Column;
import ballast.task.kernel.Kind;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLog;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.Decimal64ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The kernel's sketches have the bytes of Hive's, for any values in any kind of batch. */
class SummariesTest {
    private static HyperLogLog empty() {
        return HyperLogLog.builder().setSizeOptimized().build();
    }

    private static void add(HyperLogLog sketch, ColumnVector column, int place) {
        if (column instanceof Decimal64ColumnVector decimals) {
            HiveDecimalWritable decimal = new HiveDecimalWritable();
            decimal.deserialize64(decimals.vector[place], decimals.scale);
            sketch.addToEstimator(decimal.doubleValue());
        } else if (column instanceof LongColumnVector whole) {
            sketch.addToEstimator(whole.vector[place]);
        } else if (column instanceof BytesColumnVector text) {
            sketch.addToEstimator(text.vector[place], text.start[place], text.length[place]);
        } else {
            sketch.addToEstimator(((DoubleColumnVector) column).vector[place]);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BIGINT", "DOUBLE", "DECIMAL", "TEXT"})
    void sketchesAreHives(Kind kind) {
        for (long seed = 0; seed < 60; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            VectorizedRowBatch batch = new VectorizedRowBatch(1);
            ColumnVector column = kind == Kind.TEXT ? new BytesColumnVector()
                : kind == Kind.DOUBLE ? new DoubleColumnVector()
                : kind == Kind.BIGINT ? new LongColumnVector() : new Decimal64ColumnVector(18,
                random.nextInt(19));
            batch.cols[0] = column;
            Summaries summaries = new Summaries(0, kind);
            summaries.wantSketches();
            HyperLogLog[] expected = new HyperLogLog[1 + random.nextInt(9)];
            Arrays.setAll(expected, group -> empty());
            int variety = 1 << random.nextInt(14);
            for (int batches = 0; batches < 8; batches++) {
                int used = random.nextInt(4 * expected.length);
                if (used < expected.length) { // as when Hive has flushed the group
                    summaries.clear(used);
                    expected[used] = empty();
                }
                new Draws(random).fill(batch, variety);
                int[] groups = random.ints(batch.size, 0, expected.length).toArray();
                summaries.add(batch, groups, expected.length, new Column());
                for (int row = 0; row < batch.size; row++) {
                    int place = column.isRepeating ? 0 : batch.selectedInUse ? batch.selected[row] : row;
                    if (column.noNulls || !column.isNull[place]) {
                        add(expected[groups[row]], column, place);
                    }
                }
            }
            for (int group = 0; group < expected.length; group++) {
                assertArrayEquals(expected[group].serialize(), summaries.sketch(group).serialize(), "seed "
                    + seed);
            }
        }
    }
}
