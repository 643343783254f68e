package ballast.plan;

import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.serde2.SerDeException;

/** What may be done with one insert, and where its keys come from. */
public final class Reading {
    public final Insert insert;
    public final Insert.Shape shape;
    /** Null if the plan cannot be routed, and then {@link #noRoute} says why. */
    public final Shuffle shuffle;
    public final String noRoute;
    /** Null if a partition may go to several reducers, or else why not. */
    public final String noSpread;
    public final List<Source> sources;

    public Reading(Insert insert, HiveConf conf) throws SerDeException {
        Shuffle recognised = null;
        String obstacle = null;
        try {
            Unfit.unless(insert.isSorted(), insert.isSorted() ? "" : insert.unsortedShape().meaning);
            recognised = new Shuffle(insert, conf);
        } catch (Unfit e) {
            obstacle = e.getMessage();
        }
        this.insert = insert;
        shuffle = recognised;
        noRoute = obstacle;
        shape = !insert.isSorted() ? insert.unsortedShape()
            : Shuffle.gathersStatistics(insert) ? Insert.Shape.DISTRIBUTED : Insert.Shape.SORTED;
        noSpread = shuffle != null && shuffle.sortsFiles
            ? "the statement sorts the rows of each partition"
            : Repeatability.obstacle(insert.upstream());
        sources = KeyTracer.trace(insert);
    }

    /** Whether a routing may cut partitions, with the plan as it stands. */
    public boolean maySpread() {
        return shuffle != null && shape == Insert.Shape.SORTED && noSpread == null
            && insert.buckets() == 0;
    }
}
