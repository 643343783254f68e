package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the blocks to read, and weighs them by what was reached when reading stopped. */
final class Survey {
    /**
     * In a source that is sorted by the key, a key's share is off by about one position in this
     * many. That is under 1% of the load of one reducer in 32.
     */
    static final int POSITIONS = 4096;
    private static final int MIN_POSITIONS = 16;
    /**
     * Steps of the golden ratio are evenly spread wherever they stop. Unlike a grid, they do not
     * fall on the same offsets in each of several equal files.
     */
    private static final double STEP = (Math.sqrt(5) - 1) / 2;
    /** Past this coverage, the rest is worth reading for an exact answer. */
    private static final double NEARLY_ALL = 0.9;

    private final Budget budget;
    private final Thinner thinner;
    private final TreeMap<Double, Node> positions = new TreeMap<>();
    private final List<Node> visited = new ArrayList<>();
    private double coverage;
    private boolean complete;

    Survey(Budget budget, Thinner thinner) {
        this.budget = budget;
        this.thinner = thinner;
    }

    /** Looks in at most {@code most} places. */
    void run(Node root, int most) throws IOException {
        try {
            for (int step = 1; step <= Math.min(most, POSITIONS); step++) {
                double position = step * STEP % 1;
                positions.put(position, visit(root.leafAt(position)));
            }
            if (coverage > NEARLY_ALL) {
                sweep(root);
                complete = true;
            }
        } catch (IOException | RuntimeException e) {
            Budget.checkInterrupt();
            if (budget.spentOn() == null) {
                throw e instanceof IOException ? (IOException) e : new IOException(e);
            }
            if (positions.size() < MIN_POSITIONS) {
                throw new IOException("too little was read for a fair sample: " + budget.spentOn());
            }
        }
        if (complete) {
            visited.forEach(leaf -> leaf.weight = 1);
        } else {
            weigh();
        }
    }

    private Node visit(Node leaf) throws IOException {
        if (!leaf.visited) {
            if (leaf.block != null) {
                thinner.read(leaf);
                visited.add(leaf);
            }
            leaf.visited = true;
            coverage += leaf.share;
        }
        return leaf;
    }

    private void sweep(Node node) throws IOException {
        if (node.children().isEmpty()) {
            visit(node);
        }
        for (Node child : node.children()) {
            sweep(child);
        }
    }

    /** A position stands for all that is nearer to it than to another, around a circle. */
    private void weigh() {
        Node left = positions.lastEntry().getValue();
        double previous = positions.lastKey() - 1;
        for (Map.Entry<Double, Node> entry : positions.entrySet()) {
            Node right = entry.getValue();
            double half = (entry.getKey() - previous) / 2;
            left.weight += half / left.share;
            right.weight += half / right.share;
            left = right;
            previous = entry.getKey();
        }
    }

    long blocks() {
        return visited.size();
    }

    double coverage() {
        return complete ? 1 : Math.min(1, coverage);
    }

    boolean isComplete() {
        return complete;
    }
}
