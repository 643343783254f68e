package ballast.bridge.edit;

import ballast.bridge.base.Trouble;
import ballast.bridge.read.Insert;
import ballast.bridge.read.Shuffle;
import ballast.bridge.rebuild.Place;
import ballast.bridge.rebuild.Specification;
import ballast.task.attempts.RestartOperator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.serde2.SerDeException;

/**
 * Guards against a restart of Tez's master: what a writer committed under the old master is removed, if the
 * writer has run again.
 */
final class SurviveRestartEdit implements Edit {
    @Override
    public void specify(Instruction edit, Specification wanted) throws Trouble, SerDeException {
        Insert insert = edit.insert();
        Shuffle shuffle = insert.path.shuffle.get();
        Operator<?> sink = insert.sinks.get(0);
        Path folder = edit.folder();
        wanted.put(Place.RESTART, insert.graph, sink,
            () -> new RestartOperator(sink, folder, shuffle.mostReducers(), shuffle.senders.size()));
    }
}
