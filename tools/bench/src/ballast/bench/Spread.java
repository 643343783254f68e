package ballast.bench;

import java.util.stream.DoubleStream;

/** Several measurements of one thing. */
record Spread(double median, double least, double most) {
    static Spread of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        int count = sorted.length;
        return new Spread((sorted[(count - 1) / 2] + sorted[count / 2]) / 2, sorted[0], sorted[count - 1]);
    }
}
