package ballast.task.mends;

import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.BucketNumExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/**
 * Replaces Hive's expression for a row's bucket in a vectorized sorted shuffle. Hive's writes the bucket into
 * a scratch vector, and keeps the {@code isNull} and {@code isRepeating} that an earlier function has left
 * there. After {@code WHERE upper(k) IS NULL OR ...}, some rows then have NULL for a bucket, and are lost.
 * This one clears both first.
 */
public final class BucketNumber extends BucketNumExpression {
    private static final long serialVersionUID = 1L;

    private int row;

    public BucketNumber(BucketNumExpression original) {
        super(original.getOutputColumnNum());
        setInputTypeInfos(original.getInputTypeInfos());
        setOutputTypeInfo(original.getOutputTypeInfo());
    }

    @Override
    public void setRowNum(int next) throws HiveException {
        super.setRowNum(next);
        row = next;
    }

    @Override
    public void evaluate(VectorizedRowBatch batch) throws HiveException {
        ColumnVector numbers = batch.cols[getOutputColumnNum()];
        numbers.isRepeating = false;
        numbers.isNull[row] = false;
        super.evaluate(batch);
    }
}
