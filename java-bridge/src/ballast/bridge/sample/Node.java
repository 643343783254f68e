package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A part of the source: a block of rows, or a branch that is opened when first needed. The root
 * spans [0, 1), and children divide their parent's span by size. A wrong size makes a sample less
 * precise but not biased, as weights are taken from the same spans.
 */
final class Node {
    interface Branch {
        /** Lists the children of a branch that spans {@code share} of the source. */
        List<Node> open(double share) throws IOException;
    }

    interface Block {
        void read(Thinner out) throws IOException;
    }

    /** In any unit that its siblings share. */
    final double size;
    /** Null for a branch. */
    final Block block;
    double share = 1;
    boolean visited;
    /** How many blocks like itself this one stands for. */
    double weight;

    private final Branch branch;
    private double from;
    private List<Node> children;

    private Node(double size, Branch branch, Block block) {
        this.size = size;
        this.branch = branch;
        this.block = block;
    }

    static Node branch(double size, Branch branch) {
        return new Node(size, branch, null);
    }

    static Node block(double size, Block block) {
        return new Node(size, null, block);
    }

    static double size(List<Node> nodes) {
        return nodes.stream().mapToDouble(node -> node.size).sum();
    }

    List<Node> children() throws IOException {
        if (children == null) {
            List<Node> found = branch == null ? new ArrayList<>() : branch.open(share);
            found.removeIf(child -> child.size <= 0);
            double total = size(found);
            double next = from;
            for (Node child : found) {
                child.from = next;
                child.share = share * child.size / total;
                next += child.share;
            }
            children = found;
        }
        return children;
    }

    /** Returns the block, or the empty branch, that spans {@code position}. */
    Node leafAt(double position) throws IOException {
        List<Node> nodes = children();
        int low = 0;
        int high = nodes.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (nodes.get(middle).from <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return nodes.isEmpty() ? this : nodes.get(low).leafAt(position);
    }
}
