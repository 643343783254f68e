package ballast.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.tez.dag.api.oldrecords.TaskAttemptState;
import org.apache.tez.dag.app.AppContext;
import org.apache.tez.dag.history.DAGHistoryEvent;
import org.apache.tez.dag.history.events.DAGSubmittedEvent;
import org.apache.tez.dag.history.events.TaskAttemptFinishedEvent;
import org.apache.tez.dag.history.recovery.RecoveryService;
import org.apache.tez.dag.records.TezTaskID;

/**
 * Follows which tasks of the latest job have succeeded, and writes the log folder's "ran-twice" when
 * one succeeds again. It takes the place of {@link TaskRecorder}, on a server that runs one job at a time.
 */
public final class AttemptWatcher extends RecoveryService {
    private static final Set<TezTaskID> SUCCEEDED = ConcurrentHashMap.newKeySet();

    public AttemptWatcher(AppContext context) {
        super(context);
    }

    static long succeeded(int vertex) {
        return SUCCEEDED.stream().filter(task -> task.getVertexID().getId() == vertex).count();
    }

    @Override
    public void handle(DAGHistoryEvent event) {
        Object what = event.getHistoryEvent();
        if (what instanceof DAGSubmittedEvent) {
            SUCCEEDED.clear();
        } else if (what instanceof TaskAttemptFinishedEvent
            && ((TaskAttemptFinishedEvent) what).getState() == TaskAttemptState.SUCCEEDED) {
            TezTaskID task = ((TaskAttemptFinishedEvent) what).getTaskAttemptID().getTaskID();
            if (!SUCCEEDED.add(task)) {
                note(task);
            }
        }
    }

    private static void note(TezTaskID task) {
        try {
            Files.write(Paths.get(System.getProperty("hive.log.dir"), "ran-twice"),
                Collections.singleton(task.toString()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
