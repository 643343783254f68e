package ballast.bridge.sample;

import ballast.bridge.base.Crew;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Chooses the blocks to read, by picking positions in [0, 1) and reading the {@link Node} at each. When
 * reading stops, it weighs each block by how much of the source its positions stand for.
 */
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

    /** One for each thread. */
    final List<Thinner> thinners = new ArrayList<>();

    private final Budget budget;
    private final AtomicInteger steps = new AtomicInteger();
    private final TreeMap<Double, Node> positions = new TreeMap<>();
    private final List<Node> visited = new ArrayList<>();
    private double coverage;
    private boolean complete;

    Survey(Budget budget) {
        this.budget = budget;
    }

    /** Reads the blocks at up to {@code most} positions. All its threads have ended when it returns. */
    void run(Node root, int most, int threads) throws IOException {
        int places = Math.min(most, POSITIONS);
        while (thinners.size() < threads) {
            thinners.add(new Thinner(budget, threads, places));
        }
        try {
            Crew.run(threads, thread -> walk(root, places, thinners.get(thread)));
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

    private void walk(Node root, int most, Thinner thinner) throws IOException {
        try {
            for (int step = steps.incrementAndGet(); step <= most; step = steps.incrementAndGet()) {
                double position = step * STEP % 1;
                Node leaf = visit(root.leafAt(position), thinner);
                synchronized (this) {
                    positions.put(position, leaf);
                }
            }
        } finally {
            steps.set(most); // one thread's failure stops the others
        }
    }

    private Node visit(Node leaf, Thinner thinner) throws IOException {
        synchronized (leaf) {
            if (!leaf.visited) {
                if (leaf.begun) {
                    throw new IOException("a block could not be read");
                }
                read(leaf, thinner);
            }
        }
        return leaf;
    }

    /** A block that was read in part must not be read again, or its first rows would count twice. */
    private void read(Node leaf, Thinner thinner) throws IOException {
        leaf.begun = true;
        if (leaf.block != null) {
            thinner.read(leaf);
        }
        leaf.visited = true;
        synchronized (this) {
            if (leaf.block != null) {
                visited.add(leaf);
            }
            coverage += leaf.share;
        }
    }

    private void sweep(Node node) throws IOException {
        if (node.children().isEmpty()) {
            visit(node, thinners.get(0));
        }
        for (Node child : node.children()) {
            sweep(child);
        }
    }

    /**
     * Each position stands for the part of [0, 1) that is nearer to it than to any other, with the ends
     * joined in a circle.
     */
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
