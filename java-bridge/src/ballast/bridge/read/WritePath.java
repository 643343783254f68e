package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import ballast.task.blocks.Cargo;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc.DPSortState;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * What is recognised of the way from an insert's feeders to its writers. It says only what the operators
 * are. Whether the table, the settings and the rows allow a move is for the library to judge.
 */
public final class WritePath {
    /** What every edit of the shuffle needs. */
    public final Finding<Shuffle> shuffle;
    /** What lanes need. */
    public final Finding<Bypass> bypass;
    /** What blocks need. */
    public final Finding<Cargo> cargo;

    private final Insert insert;
    private List<StatisticsBranch> statistics;

    WritePath(Insert insert) {
        this.insert = insert;
        shuffle = new Finding<>(() -> new Shuffle(insert));
        bypass = new Finding<>(() -> new Bypass(insert, shuffle.get()));
        cargo = new Finding<>(() -> Freight.of(insert, shuffle.get()));
    }

    /** The branches of column statistics that run in the writers, on the rows that they write. */
    List<StatisticsBranch> statistics() {
        if (statistics == null) {
            statistics = StatisticsBranch.inWriters(insert);
        }
        return statistics;
    }

    /** Whether a writer's statistics are final, so that it must have all the rows of its partitions. */
    public boolean finishesStatistics() {
        return statistics().stream().anyMatch(StatisticsBranch::endsInFile);
    }

    /**
     * Whether the rows are sorted, by Hive's own choice or by a DISTRIBUTE BY and SORT BY that make the same
     * shuffle.
     */
    private boolean isSorted() throws Trouble, SerDeException {
        return insert.desc().getDpSortState() != DPSortState.NONE || insert.writer() instanceof ReduceWork
            && shuffle.obstacle() == null && shuffle.get().isLikeClauses() && !finishesStatistics();
    }

    void describe(ObjectNode json) throws Trouble, SerDeException {
        boolean sorted = isSorted();
        json.put("sorted", sorted);
        if (!sorted) {
            return;
        }
        json.put("gathers_statistics", finishesStatistics());
        if (shuffle.obstacle() != null) {
            json.put("unrecognised", shuffle.obstacle());
            return;
        }
        json.put("sorts_files", shuffle.get().sortsFiles);
        shuffle.get().written.stream().skip(Utilities.getDPColOffset(insert.desc()))
            .limit(insert.dynamicKeys()).map(ExprNodeDesc::getTypeString)
            .forEach(json.putArray("key_types")::add);
        if (cargo.obstacle() == null) {
            json.put("takes_blocks", true);
        } else {
            json.put("no_blocks", cargo.obstacle());
        }
        if (bypass.obstacle() == null) {
            json.put("gates", bypass.get().gates.size());
        } else {
            json.put("no_gates", bypass.obstacle());
        }
    }
}
