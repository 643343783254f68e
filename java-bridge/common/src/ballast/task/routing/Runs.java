package ballast.task.routing;

/**
 * Cuts one feeder's rows of one partition into long runs, so that rows which came together stay together: the
 * table then compresses as well, and a range query skips as much.
 *
 * <p>The rows that the feeder is expected to have go, in order, to the pieces that its stretch of the line
 * overlaps (see {@link Feeder}). Any <em>further</em> rows, beyond the estimate, are dealt among all pieces,
 * in runs that grow with their number.
 */
final class Runs {
    /** A run of further rows is this share of what a piece gets. */
    private static final double FURTHER_RUN = 1.0 / 32;

    private final Pieces pieces;
    private final Feeder feeder;
    private final long expected;
    private final long[] further;
    private int piece;
    private long sent;
    private long runEnd;

    Runs(Pieces pieces, Feeder feeder) {
        this.pieces = pieces;
        this.feeder = feeder;
        expected = pieces.rows / feeder.count;
        further = new long[pieces.reducers.length];
        piece = pieces.at(feeder.start()) - 1;
    }

    /** The reducer of the next row. */
    int next() {
        while (sent >= runEnd) {
            if (sent < expected) {
                beginExpectedRun();
            } else {
                beginFurtherRun();
            }
        }
        sent++;
        return pieces.reducers[piece];
    }

    private long furtherRun() {
        double perPiece = (double) Math.max(sent, expected) * Math.min(feeder.count, further.length)
            / further.length;
        return Math.max((long) (perPiece * FURTHER_RUN), 1);
    }

    /** The last expected run goes a little past the estimate, so that a good one gives each piece one run. */
    private void beginExpectedRun() {
        piece++;
        runEnd = Math.round((pieces.end(piece) - feeder.start()) * feeder.count * expected);
        if (runEnd >= expected) {
            runEnd = expected + furtherRun();
        }
    }

    /** Begins a run for the piece that is furthest behind its share. Pieces that tie take turns. */
    private void beginFurtherRun() {
        long length = furtherRun();
        int from = piece + 1;
        double least = Double.POSITIVE_INFINITY;
        for (int i = 0; i < further.length; i++) {
            int other = (from + i) % further.length;
            double filled = further[other] / pieces.share(other);
            if (filled < least) {
                least = filled;
                piece = other;
            }
        }
        length = Math.max((long) (length * Math.min(pieces.share(piece) * further.length, 1)), 1);
        further[piece] += length;
        runEnd = sent + length;
    }
}
