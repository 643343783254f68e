package ballast.bridge.rebuild;

/**
 * Where one of Ballast's operators stands, by the operator of Hive's that it serves. Each holds at most one.
 *
 * <pre>
 * parent -+- GATE - PACKER - reduce sink          parent -+- ROW_COUNTS
 *         +- ROUTER                                       +- RESTART - BATCHES - file sink
 *                                                         +- TALLY
 * parent --- GATHERER - group-by
 * </pre>
 *
 * <p>They are filled in this order. Each that stands in front goes directly before Hive's operator, so an
 * earlier one here gets the rows first.
 */
public enum Place {
    /**
     * Comes first among its siblings: they close in their order, and this must close before the file sink.
     */
    ROW_COUNTS(Side.BEFORE),
    /**
     * Comes after the reduce sink: siblings get the shuffle's collector in their order, and this wraps the
     * one that the reduce sink has got.
     */
    ROUTER(Side.AFTER),
    TALLY(Side.AFTER),
    /** Ahead of the packer, so that the rows of lanes are never packed. */
    GATE(Side.FRONT),
    PACKER(Side.FRONT),
    GATHERER(Side.FRONT),
    RESTART(Side.FRONT),
    /** Comes last, since it expects its child to be the file sink itself. */
    BATCHES(Side.FRONT);

    /** As the parent's first child, as its last, or between the parent and Hive's operator. */
    enum Side { BEFORE, AFTER, FRONT }

    final Side side;

    Place(Side side) {
        this.side = side;
    }
}
