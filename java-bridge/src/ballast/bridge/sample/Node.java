package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/**
 * A part of the source: a block of rows, or a branch that is opened when first needed. The root spans [0, 1),
 * and children divide their parent's span by size. A wrong size makes a sample less precise but not biased,
 * as weights are taken from the same spans.
 */
final class Node {
    interface Branch {
        /** Lists the children of a branch that spans {@code share} of the source. */
        List<Node> open(double share) throws IOException;
    }

    interface Block {
        void read(Thinner out) throws IOException;
    }

    /** Ranges nest, as a large file has far more blocks than are ever read. */
    private static final int FAN_OUT = 16;

    /** In any unit that its siblings share. */
    final double size;
    /** Null for a branch. */
    final Block block;
    double share = 1;
    /** The file that this node lies in; null for the root or a partition. */
    Path file;
    boolean begun;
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

    static Node file(FileStatus file, Branch branch) {
        Node node = branch(file.getLen(), branch);
        node.file = file.getPath();
        return node;
    }

    static Node block(double size, Block block) {
        return new Node(size, null, block);
    }

    /** The bytes from {@code start} to {@code end} of a file, in blocks of {@code size}. */
    static Node range(long start, long end, long size, BiFunction<Long, Long, Block> reader) {
        if (end - start <= size) {
            return block(end - start, reader.apply(start, end));
        }
        long step = size * ((end - start - 1) / size / FAN_OUT + 1);
        return branch(end - start, share -> {
            List<Node> parts = new ArrayList<>();
            for (long from = start; from < end; from += step) {
                parts.add(range(from, Math.min(end, from + step), size, reader));
            }
            return parts;
        });
    }

    static double size(List<Node> nodes) {
        return nodes.stream().mapToDouble(node -> node.size).sum();
    }

    synchronized List<Node> children() throws IOException {
        if (children == null) {
            List<Node> found = branch == null ? new ArrayList<>() : branch.open(share);
            found.removeIf(child -> child.size <= 0);
            double total = size(found);
            double next = from;
            for (Node child : found) {
                child.from = next;
                child.file = file == null ? child.file : file;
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
