package ballast.task.statistics;

import ballast.task.kernel.Kind;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.expressions.ConstantVectorExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.ConvertDecimal64ToDecimal;
import org.apache.hadoop.hive.ql.exec.vector.expressions.IdentityExpression;
import org.apache.hadoop.hive.ql.exec.vector.expressions.StringLength;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorCoalesce;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;

/** What one of Hive's aggregates asks of a column, if it is one that a summary can answer. */
final class Question {
    enum Asks { LEAST, MOST, COUNT, MEAN_LENGTH, SKETCH }

    private static final String AGGREGATES = "org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.";

    final Asks asks;
    final int column;
    /** How the column's vector holds its values. Null for a count, which works on any kind. */
    final Kind kind;

    private Question(Asks asks, int column, Kind kind) {
        this.asks = asks;
        this.column = column;
        this.kind = kind;
    }

    /** Null for an aggregate that is left to Hive. */
    static Question of(VectorAggregationDesc aggregate) {
        VectorExpression input = aggregate.getInputExpression();
        int plain = input != null && IdentityExpression.isColumnOnly(input) ? input.getOutputColumnNum() : -1;
        switch (aggregate.getVecAggrClass().getName().replace(AGGREGATES, "")) {
            case "VectorUDAFCount":
                return of(Asks.COUNT, plain, null);
            case "gen.VectorUDAFMinLong":
                return of(Asks.LEAST, plain, Kind.BIGINT);
            case "gen.VectorUDAFMaxLong":
                return plain >= 0 ? of(Asks.MOST, plain, Kind.BIGINT)
                    : of(Asks.MOST, argument(input, StringLength.class), Kind.TEXT);
            case "gen.VectorUDAFMinDouble":
                return of(Asks.LEAST, plain, Kind.DOUBLE);
            case "gen.VectorUDAFMaxDouble":
                return of(Asks.MOST, plain, Kind.DOUBLE);
            case "gen.VectorUDAFMinDecimal64":
                return of(Asks.LEAST, plain, Kind.DECIMAL);
            case "gen.VectorUDAFMaxDecimal64":
                return of(Asks.MOST, plain, Kind.DECIMAL);
            case "gen.VectorUDAFAvgLong":
                return of(Asks.MEAN_LENGTH, measuredOrZero(input), Kind.TEXT);
            case "gen.VectorUDAFComputeBitVectorLong":
                return of(Asks.SKETCH, plain, Kind.BIGINT);
            case "gen.VectorUDAFComputeBitVectorDouble":
                return of(Asks.SKETCH, plain, Kind.DOUBLE);
            case "VectorUDAFComputeBitVectorString":
                return of(Asks.SKETCH, plain, Kind.TEXT);
            case "VectorUDAFComputeBitVectorDecimal":
                return of(Asks.SKETCH, argument(input, ConvertDecimal64ToDecimal.class), Kind.DECIMAL);
            default:
                return null;
        }
    }

    private static Question of(Asks asks, int column, Kind kind) {
        return column < 0 ? null : new Question(asks, column, kind);
    }

    /** The column of {@code function(column)}, or -1. */
    private static int argument(VectorExpression call, Class<?> function) {
        return call != null && call.getClass() == function && call.getChildExpressions() == null
            ? call.inputColumnNum[0] : -1;
    }

    /** The column of {@code coalesce(length(column), 0)}, or -1. */
    private static int measuredOrZero(VectorExpression call) {
        VectorExpression[] parts = call != null && call.getClass() == VectorCoalesce.class
            ? call.getChildExpressions() : null;
        boolean known = parts != null && parts.length == 2 && call.inputColumnNum.length == 2
            && call.inputColumnNum[0] == parts[0].getOutputColumnNum()
            && call.inputColumnNum[1] == parts[1].getOutputColumnNum()
            && parts[1].getClass() == ConstantVectorExpression.class
            && "val 0".equals(parts[1].vectorExpressionParameters());
        return known ? argument(parts[0], StringLength.class) : -1;
    }
}
