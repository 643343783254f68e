package ballast.task.blocks;

import java.io.Serializable;

/** The memory that a span or a merge may take: a number of bytes, or a share of the heap if that is less. */
public final class Allowance implements Serializable {
    private static final long serialVersionUID = 1L;

    private long most;
    private double heapShare;

    /** For Kryo. */
    Allowance() {
    }

    public Allowance(long most, double heapShare) {
        this.most = most;
        this.heapShare = heapShare;
    }

    long bytes() {
        return (long) Math.min(most, Runtime.getRuntime().maxMemory() * heapShare);
    }
}
