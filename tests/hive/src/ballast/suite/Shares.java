package ballast.suite;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Judges a sample by the balance that it would give. */
final class Shares {
    private static final int REDUCERS = 32;

    private Shares() {
    }

    /**
     * Cuts keys into pieces of at most a reducer's sampled share, packs them largest first, and
     * returns the true load of the busiest reducer over an even one.
     */
    static double busiest(Map<String, Double> sampled, Map<String, Double> truth) {
        double even = total(sampled) / REDUCERS;
        List<double[]> pieces = new ArrayList<>();
        truth.forEach((key, real) -> {
            double rows = sampled.getOrDefault(key, 1.0);
            for (double left = rows; left > 0; left -= even) {
                double piece = Math.min(left, even);
                pieces.add(new double[] {piece, real * piece / rows});
            }
        });
        pieces.sort(Comparator.comparingDouble(piece -> -piece[0]));
        double[][] loads = new double[REDUCERS][2];
        for (double[] piece : pieces) {
            Arrays.sort(loads, Comparator.comparingDouble(load -> load[0]));
            loads[0][0] += piece[0];
            loads[0][1] += piece[1];
        }
        return Arrays.stream(loads).mapToDouble(load -> load[1]).max().orElseThrow()
            / (total(truth) / REDUCERS);
    }

    static double total(Map<String, Double> weights) {
        return weights.values().stream().mapToDouble(weight -> weight).sum();
    }
}
