package ballast.bridge.sample;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.TimeUnit;

/** What one sample may spend. Whatever would go past it throws, and marks the budget as spent. */
final class Budget {
    /** Runs of equal values take no bytes but still take time, so a decoded row has a price. */
    private static final int BYTES_PER_ROW = 4;
    /** A listing or a first opening is a round trip, however little it returns. */
    private static final int BYTES_PER_VISIT = 16 << 10;
    private static final int MIN_VISITS = 512;
    /** The part of the budget that is planned with. Footers and indexes take the rest. */
    private static final double PLANNED = 0.9;
    /** A block that was begun may finish this far past the budget. */
    private static final double OVERRUN = 1.25;

    final long bytes;
    /** The most places in the source that the sample looks at. */
    final int positions;
    private final long nanos;
    private final long start = System.nanoTime();
    private long bytesRead;
    /** What the blocks so far were expected to take. Other threads may be yet to read theirs. */
    private long admitted;
    private long rowsDecoded;
    private long visits;
    private volatile String spentOn;

    Budget(long bytes, long millis, int positions) {
        this.bytes = bytes;
        this.positions = positions;
        this.nanos = TimeUnit.MILLISECONDS.toNanos(millis);
    }

    /** Whether the whole source would fit, if it all cost as much as this share of it. */
    boolean affords(double share, long cost, long rows) {
        return Math.max(cost, rows * BYTES_PER_ROW) <= share * bytes * PLANNED;
    }

    /** Charges about this cost for reading {@code what}, and throws if that does not fit. */
    synchronized void admit(String what, long cost, long rows) throws IOException {
        check();
        rowsDecoded += rows;
        admitted += cost;
        if (Math.max(bytesRead + cost, admitted) > bytes || rowsDecoded * BYTES_PER_ROW > bytes) {
            throw spent(what + " did not fit the budget of " + bytes + " bytes");
        }
    }

    synchronized void visit() throws IOException {
        check();
        if (++visits > Math.max(MIN_VISITS, bytes / BYTES_PER_VISIT)) {
            throw spent("there are too many folders and files for the budget");
        }
    }

    synchronized void beforeRead(int length) throws IOException {
        check();
        if (bytesRead + length > bytes * OVERRUN) {
            throw spent("the budget of " + bytes + " bytes ran out");
        }
    }

    synchronized void afterRead(int length) {
        bytesRead += length;
    }

    void check() throws IOException {
        checkInterrupt();
        if (System.nanoTime() - start >= nanos) {
            throw spent("the time budget ran out");
        }
    }

    static void checkInterrupt() throws InterruptedIOException {
        if (Thread.currentThread().isInterrupted()) {
            throw new InterruptedIOException("sampling was interrupted");
        }
    }

    private IOException spent(String reason) {
        spentOn = reason;
        return new IOException(reason);
    }

    /**
     * Why reading had to stop, or null. Readers wrap exceptions, so an exception's type could not show that.
     */
    String spentOn() {
        return spentOn;
    }

    synchronized long bytesRead() {
        return bytesRead;
    }
}
