package ballast.hive;

import ballast.plan.Graph;
import ballast.plan.Insert;
import ballast.plan.Shuffle;
import ballast.plan.Unfit;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.parse.SemanticException;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * Makes a plan that was given the sorted shuffle right by itself, whatever the pre-execution hook
 * does later. That shuffle's writer cannot go back to a file that it has closed, so keys that share
 * a folder, such as NULL and '', must be folded into one before the sort.
 */
final class Folding {
    private Folding() {
    }

    /** Fails wherever {@link #install} would, on a trial's plan, while the shape can still be kept. */
    static void rehearse(HiveConf copy, Insert insert, JsonNode wanted) throws Exception {
        fold(copy, insert, wanted).commit();
    }

    static void install(HiveConf conf, Statement statement, List<Task<?>> roots) throws SemanticException {
        try {
            List<Insert> inserts = Graph.isExplain(roots) ? Collections.emptyList()
                : Insert.all(roots, statement.tables);
            for (int i = 0; i < inserts.size(); i++) {
                ObjectNode replaced = statement.replaced.get(i);
                if (replaced != null && inserts.get(i).isSorted()) {
                    install(conf, inserts.get(i), replaced.remove("changes"));
                }
            }
        } catch (Throwable e) {
            throw new SemanticException("the table or the plan changed while the statement was compiled. "
                + "Nothing was written: run it again", e);
        }
    }

    /**
     * Statistics may have changed since the trial, and Hive then merge the shuffle into another. It
     * cannot do so with one that sorts by bucket. Without buckets, a writer that keeps its files open,
     * as it would have without Ballast, needs no folding.
     */
    private static void install(HiveConf conf, Insert insert, JsonNode wanted) throws Exception {
        try {
            fold(conf, insert, wanted).commit();
        } catch (Exception | LinkageError e) {
            if (insert.buckets() > 0) {
                throw e;
            }
            Log.trace(e);
            Changes changes = new Changes(conf, insert);
            changes.raiseLimits(wanted.path("limits"));
            changes.keepFilesOpen();
            changes.commit();
        }
    }

    private static Changes fold(HiveConf conf, Insert insert, JsonNode wanted) throws Unfit, SerDeException {
        Changes changes = new Changes(conf, insert);
        changes.raiseLimits(wanted.path("limits"));
        changes.route(new Shuffle(insert, conf), wanted.path("reducers").asInt(), wanted.path("routing"),
            null);
        if (insert.buckets() > 0) {
            changes.keepRowCounts();
        }
        return changes;
    }
}
