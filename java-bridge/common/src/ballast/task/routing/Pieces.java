package ballast.task.routing;

import java.util.Arrays;

/**
 * The reducers that one partition is spread over. Laid end to end, their shares make a line from 0
 * to 1, and a feeder sends its rows to the piece that its own point of that line lies in.
 */
public final class Pieces {
    static final int UNITS = 1 << 16;

    final int[] reducers;
    /** How many rows of the partition each reduce sink is expected to send, over all its feeders. */
    final long rows;
    private final int[] shares;
    private final int enoughFeeders;

    /**
     * @param shares        of 65,536
     * @param enoughFeeders fewer than this cannot fill the pieces evenly unless their rows are cut
     */
    public Pieces(int[] reducers, int[] shares, long rows, int enoughFeeders) {
        Routing.require(Arrays.stream(shares).allMatch(share -> share > 0), "an empty share");
        Routing.require(shares.length == reducers.length
            && Arrays.stream(shares).asLongStream().sum() == UNITS, "wrong shares");
        this.reducers = reducers.clone();
        this.shares = shares.clone();
        this.rows = rows;
        this.enoughFeeders = enoughFeeders;
    }

    double share(int piece) {
        return (double) shares[piece] / UNITS;
    }

    double end(int piece) {
        return (double) Arrays.stream(shares, 0, piece + 1).sum() / UNITS;
    }

    int at(double point) {
        int piece = 0;
        for (int end = shares[0]; piece + 1 < shares.length && point * UNITS >= end; end += shares[piece]) {
            piece++;
        }
        return piece;
    }

    /**
     * Whether the feeders can fill the pieces without cutting their rows. There must be enough of them, and
     * no piece may get more than its share plus {@code slack} times the largest share.
     */
    boolean suit(int feeders, double slack) {
        double allowed = slack * Arrays.stream(shares).max().orElse(0) / UNITS;
        double end = 0;
        long before = 0;
        for (int piece = 0; piece < shares.length; piece++) {
            end += share(piece);
            long upTo = Math.round(end * feeders);
            if ((double) (upTo - before) / feeders > share(piece) + allowed) {
                return false;
            }
            before = upTo;
        }
        return feeders >= enoughFeeders;
    }
}
