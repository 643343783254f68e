package ballast.bridge.load;

import ballast.bridge.dialect.Bulk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.thrift.TException;
import org.slf4j.LoggerFactory;

/**
 * Holds the threads that load partitions until all have a call to make, and then makes one for all. No
 * thread goes on before the metastore has done its work, so nothing is left to send when a load fails.
 *
 * <p>Every method needs the lock, which is that of Hive's own synchronized client. Waiting lets go of it.
 */
final class Convoy {
    /** The answer of a call that its own thread is to make after all. */
    static final Object ALONE = new Object();

    private final Object lock;
    private final IMetaStoreClient client;
    private final int threads;
    private final long patienceNanos;
    private final List<Call> waiting = new ArrayList<>();
    /** How many more calls are expected. A wrong count costs only time. */
    private int due;
    private long deadline;
    private boolean closed;

    Convoy(Object lock, IMetaStoreClient client, int threads, long patienceMillis) {
        this.lock = lock;
        this.client = client;
        this.threads = threads;
        this.patienceNanos = TimeUnit.MILLISECONDS.toNanos(patienceMillis);
    }

    void expect(int calls) {
        due += calls;
    }

    /**
     * Waits for the bulk call, and returns this call's result, its exception, or {@link #ALONE}. {@code
     * sequels} says how many further calls a given answer leads to. An interrupt does not end the wait: the
     * partition's files may be in place by now.
     */
    Object join(Bulk bulk, Object[] arguments, ToIntFunction<Object> sequels) {
        Call call = new Call(bulk, arguments, sequels);
        waiting.add(call);
        due--;
        deadline = System.nanoTime() + patienceNanos;
        boolean interrupted = false;
        while (!call.answered) {
            long left = deadline - System.nanoTime();
            if (closed || due <= 0 || waiting.size() >= threads || left <= 0) {
                depart();
                continue;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(lock, left);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return call.answer;
    }

    /** Sends what is waiting. From now on no thread waits for others, as one may outlive a failed task. */
    void close() {
        closed = true;
        depart();
    }

    private void depart() {
        List<Call> calls = new ArrayList<>(waiting);
        waiting.clear();
        try {
            calls.stream().collect(Collectors.groupingBy(call -> call.bulk)).forEach(this::send);
        } finally {
            calls.forEach(call -> call.answered = true);
            lock.notifyAll();
        }
    }

    private void send(Bulk bulk, List<Call> calls) {
        List<?> answers = Collections.nCopies(calls.size(), ALONE);
        try {
            if (calls.size() > 1) {
                answers = bulk.send(client, calls.stream().map(call -> call.arguments)
                    .collect(Collectors.toList()));
            }
        } catch (TException | RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(Convoy.class).info("Ballast's one call for {} partitions failed with {}, "
                + "so each makes its own", calls.size(), e.getClass().getName());
        }
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).answer = answers.get(i);
            due += calls.get(i).sequels.applyAsInt(answers.get(i));
        }
    }

    private static final class Call {
        private final Bulk bulk;
        private final Object[] arguments;
        private final ToIntFunction<Object> sequels;
        private Object answer = ALONE;
        private boolean answered;

        Call(Bulk bulk, Object[] arguments, ToIntFunction<Object> sequels) {
            this.bulk = bulk;
            this.arguments = arguments;
            this.sequels = sequels;
        }
    }
}
