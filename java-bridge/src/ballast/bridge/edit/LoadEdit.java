package ballast.bridge.edit;

import ballast.bridge.load.Handover;
import ballast.bridge.load.LoadWatch;
import ballast.bridge.read.Insert;
import ballast.bridge.rebuild.Place;
import ballast.bridge.rebuild.Specification;
import ballast.bridge.rebuild.Turn;
import ballast.task.attempts.RestartOperator;
import org.apache.hadoop.hive.ql.exec.Operator;

/**
 * Has an insert's partitions loaded with few calls to the metastore, and with fewer renames on an object
 * store.
 */
final class LoadEdit implements Edit {
    @Override
    public void specify(Instruction edit, Specification wanted) {
        Insert insert = edit.insert();
        wanted.addRoot(new LoadWatch(edit.plan.roots, insert.table, edit.json));
        Handover handover = edit.json.path("hands_over").asBoolean() ? Handover.of(insert) : null;
        if (handover != null) {
            wanted.change(false, true, handover::takeOver);
            wanted.follow(Turn.HANDOVER, insert.graph.task, handover);
            // The handover detects a restarted master by the files' names, which show it only if a
            // RestartOperator numbers the attempts.
            Operator<?> sink = insert.sinks.get(0);
            wanted.putIfFree(Place.RESTART, insert.graph, sink, () -> new RestartOperator(sink));
        }
    }
}
