package ballast.bridge.host;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.jni.Library;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Asks the library. Nothing can interrupt a metastore or a file system that does not answer, so the
 * work runs on a thread of its own, as the statement's user, and the statement can go on without it.
 */
public final class Decider {
    /** Threads that were given up on count until they end, so a dead metastore cannot pile them up. */
    private static final int MAX_THREADS = 64;
    private static final Semaphore THREADS = new Semaphore(MAX_THREADS);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private Decider() {
    }

    /** For a request that needs nothing of Hive. */
    public static JsonNode ask(ObjectNode request) throws IOException, Trouble {
        return ask(request, new Host(null, null, true));
    }

    /** Asks on the caller's thread, which must be one that {@link #within} has started. */
    public static JsonNode ask(ObjectNode request, Host host) throws IOException, Trouble {
        if (Library.FAULT != null) {
            throw new Trouble(Library.FAULT);
        }
        byte[] reply = Library.decide(Json.MAPPER.writeValueAsBytes(request), host);
        if (reply == null) {
            throw new Trouble("the library ran out of memory");
        }
        return Json.MAPPER.readTree(reply);
    }

    /** Builds the request and decides it, in at most {@code millis}. */
    public static JsonNode ask(Host host, long millis, Callable<ObjectNode> request)
        throws IOException, Trouble, ExecutionException {
        return within(millis, host::activity, () -> ask(request.call(), host));
    }

    /**
     * Runs the work on a new thread, and waits at most {@code millis}. It then interrupts the thread, and
     * throws a Trouble that names the {@code activity}.
     */
    public static <T> T within(long millis, Supplier<String> activity, Callable<T> work)
        throws IOException, Trouble, ExecutionException {
        SessionState session = SessionState.get();
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        FutureTask<T> task = new FutureTask<>(() -> user.doAs((PrivilegedExceptionAction<T>) work::call));
        if (!THREADS.tryAcquire()) {
            throw new Trouble(MAX_THREADS + " decisions are under way already");
        }
        Thread thread = new Thread(() -> run(task, session), "ballast");
        thread.setDaemon(true);
        try {
            thread.start();
        } catch (OutOfMemoryError e) {
            THREADS.release();
            throw new Trouble("no thread could be started");
        }
        try {
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
            // HiveServer2 cancels a statement by a flag, and does not interrupt its thread.
            while (!Dialect.isCancelled()) {
                long left = deadline - System.nanoTime();
                try {
                    return task.get(Math.min(left, POLL_NANOS), TimeUnit.NANOSECONDS);
                } catch (TimeoutException e) {
                    if (left <= POLL_NANOS) {
                        throw new Trouble(activity.get() + " did not answer within ballast.timeout.ms");
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            task.cancel(true);
        }
        throw new Trouble("the statement was cancelled");
    }

    private static void run(Runnable task, SessionState session) {
        try {
            SessionState.setCurrentSessionState(session);
            task.run();
        } finally {
            THREADS.release();
            Hive.closeCurrent();
        }
    }
}
