package ballast.bench;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How much longer one thing takes than another, from pairs of runs that were made close together: the median
 * of the pairs' differences, and the range that holds the true median with 95% confidence, by the sign test.
 * With under 6 pairs no range has that confidence, and the range of all the pairs is given.
 */
record Difference(double median, double low, double high) {
    private static final double TAIL = 0.025;

    static Difference of(double[] times, double[] others) {
        int count = times.length;
        double[] sorted = IntStream.range(0, count).mapToDouble(i -> times[i] - others[i]).sorted().toArray();
        int dropped = -1;
        double chance = Math.pow(0.5, count); // that exactly dropped + 1 pairs lie under the true median
        for (double tail = chance; tail <= TAIL; tail += chance) {
            dropped++;
            chance *= (count - dropped) / (dropped + 1.0);
        }
        dropped = Math.max(dropped, 0);
        return new Difference(Spread.of(Arrays.stream(sorted)).median(), sorted[dropped],
            sorted[count - 1 - dropped]);
    }

    /** Whether the range includes {@code limit}, so that the true median may be on either side of it. */
    boolean straddles(double limit) {
        return low <= limit && limit < high;
    }

    @Override
    public String toString() {
        return "%+.0f ms (%+.0f to %+.0f)".formatted(median, low, high);
    }
}
