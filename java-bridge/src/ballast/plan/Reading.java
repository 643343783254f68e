package ballast.plan;

import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.serde2.SerDeException;

/** What may be done with one insert, and where its keys come from. Each reason is null if it may. */
public final class Reading {
    public final Insert insert;
    public final Insert.Shape shape;
    /** Null if the plan cannot be routed, and then {@link #noRoute} says why. */
    public final Shuffle shuffle;
    public final String noRoute;
    /** Why no shuffle may be added, or keyed on something else. */
    public final String noShuffle;
    /** Why a partition must go to one reducer. */
    public final String noSpread;
    /** Why all that one feeder has of a partition must. */
    public final String noCut;
    public final List<Source> sources;

    public Reading(Insert insert, HiveConf conf) throws SerDeException {
        Variation variation = new Variation(insert);
        String fixed = insert.whyFilesMustStay();
        Shuffle recognised = null;
        String obstacle = null;
        try {
            Unfit.unless(insert.isSorted(), insert.isSorted() ? "" : insert.unsortedShape().meaning);
            Unfit.unless(fixed == null, fixed);
            Unfit.unless(variation.keys == null, "its keys may not repeat: " + variation.keys);
            Unfit.unless(variation.choice() == null || insert.leastReducers() > 1,
                "its one reducer takes all rows from one attempt of a task, and several might not: "
                + variation.choice());
            recognised = new Shuffle(insert, conf);
        } catch (Unfit e) {
            obstacle = e.getMessage();
        }
        this.insert = insert;
        shuffle = recognised;
        noRoute = obstacle;
        noShuffle = fixed != null || variation.rowsOrKeys() == null ? fixed
            : "a shuffle could lose or double rows, since " + variation.rowsOrKeys();
        noCut = variation.anything();
        shape = !insert.isSorted() ? insert.unsortedShape()
            : Shuffle.gathersStatistics(insert) ? Insert.Shape.DISTRIBUTED : Insert.Shape.SORTED;
        noSpread = shuffle != null && shuffle.sortsFiles ? "the statement sorts the rows of each partition"
            : insert.feeders() == 1 && noCut != null ? "one task sends all of its rows, and " + noCut : null;
        sources = KeyTracer.trace(insert);
    }

    /** Whether a routing may give a partition several reducers, with the plan as it stands. */
    public boolean maySpread() {
        return shuffle != null && shape == Insert.Shape.SORTED && noSpread == null
            && insert.buckets() == 0;
    }
}
