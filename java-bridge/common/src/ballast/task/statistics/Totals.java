package ballast.task.statistics;

import ballast.task.kernel.Kind;
import java.lang.reflect.Field;
import org.apache.hadoop.hive.common.ndv.hll.HyperLogLog;

/** Adds a group's summary to the buffer of Hive 3's compute_stats(), as if that had seen the values. */
final class Totals {
    private final Summaries summaries;
    private final Field nulls;
    private final Field sketch;
    /** The fields for the least and the greatest number; for texts, the sum of lengths and the longest. */
    private final Field low;
    private final Field high;
    /** The field for the count of texts, or null for a column of numbers. */
    private final Field count;

    Totals(Summaries summaries) throws ReflectiveOperationException {
        boolean text = summaries.kind == Kind.TEXT;
        Class<?> buffer = Class.forName(RowGatherer.FUNCTION
            + (text ? "StringStatsEvaluator$StringStatsAgg" : "NumericStatsEvaluator$NumericStatsAgg"));
        this.summaries = summaries;
        nulls = buffer.getField("countNulls");
        sketch = buffer.getField("numDV");
        low = buffer.getField(text ? "sumLength" : "min");
        high = buffer.getField(text ? "maxLength" : "max");
        count = text ? buffer.getField("count") : null;
    }

    /**
     * Whether this Hive's buffers have the fields that are used, and its sketch turns dense after a fixed
     * count of values, whether they are distinct or not.
     */
    static boolean fitsHive() {
        try {
            new Totals(new Summaries(0, Kind.TEXT));
            new Totals(new Summaries(0, Kind.BIGINT));
        } catch (ReflectiveOperationException e) {
            return false;
        }
        HyperLogLog probe = Summaries.emptySketch(0);
        int added = 0;
        for (; added <= Summaries.MOST_SPARSE + 1 && probe.getHLLDenseRegister() == null; added++) {
            probe.addLong(0);
        }
        return added == Summaries.MOST_SPARSE + 1;
    }

    /**
     * {@link RowAnswer} gave the buffer one extra NULL, to have it make its sketch, so that is taken off
     * here. The buffer may have had texts, but no numbers, so their least and greatest are simply set.
     */
    void add(int group, Object buffer) throws IllegalAccessException {
        long values = summaries.get(group, Summaries.VALUES);
        long least = summaries.get(group, Summaries.LEAST);
        long most = summaries.get(group, Summaries.MOST);
        nulls.setLong(buffer, nulls.getLong(buffer) - 1 + summaries.get(group, Summaries.NULLS));
        if (values == 0) {
            return;
        }
        if (summaries.kind == Kind.TEXT) {
            values += count.getLong(buffer);
            count.setLong(buffer, values);
            low.setLong(buffer, low.getLong(buffer) + summaries.get(group, Summaries.SUM));
            high.setLong(buffer, Math.max(high.getLong(buffer), most));
        } else if (summaries.kind == Kind.DOUBLE) {
            low.set(buffer, Double.longBitsToDouble(least));
            high.set(buffer, Double.longBitsToDouble(most));
        } else {
            low.set(buffer, least);
            high.set(buffer, most);
        }
        HyperLogLog whole = Summaries.emptySketch(values);
        whole.merge(summaries.sketch(group));
        whole.merge((HyperLogLog) sketch.get(buffer));
        sketch.set(buffer, whole);
    }
}
