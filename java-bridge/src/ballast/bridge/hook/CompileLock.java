package ballast.bridge.hook;

import ballast.bridge.dialect.Dialect;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.ErrorMsg;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * HiveServer2 compiles one statement at a time, and calls the analyzer hook while it holds the lock
 * for that. The hook asks the metastore, YARN and file systems, so it hands the lock on first, and
 * queues for it again afterwards. The session's own lock keeps it apart from that session's other
 * statements, as under {@code hive.driver.parallel.compilation}.
 */
final class CompileLock {
    /**
     * The wait for a lock timed out or was cancelled. The statement must then fail, as it would in stock
     * Hive.
     */
    static final class Lost extends Exception {
        private static final long serialVersionUID = 1L;

        Lost(String message) {
            super(message);
        }
    }

    private static final long POLL_MILLIS = 100;
    private static final Semaphore ONE_TRIAL = new Semaphore(1, true);

    private CompileLock() {
    }

    /**
     * The permits for trial compilations, each of which takes one. Under a limit on parallel compilations,
     * they are Hive's own. Where Hive compiles one statement at a time, Ballast runs one trial at a time
     * beside it.
     */
    static Semaphore permits(HiveConf conf) throws IllegalAccessException {
        Lock server = Dialect.compileLock(conf);
        return server == SessionState.get().getCompileLock() ? new Semaphore(1)
            : server instanceof ReentrantLock ? ONE_TRIAL
            : (Semaphore) FieldUtils.readField(server, "globalCompileQuotas", true);
    }

    /** Takes the compile lock, which this thread must not hold yet. The caller unlocks it. */
    static Lock take(HiveConf conf) throws IllegalAccessException, Lost {
        Lock server = Dialect.compileLock(conf);
        acquire(server, conf);
        return server;
    }

    /** Returns once no other statement of this session is working outside the lock. */
    static void awaitSession(HiveConf conf) throws Exception {
        ReentrantLock session = SessionState.get().getCompileLock();
        while (session.isLocked() && !session.isHeldByCurrentThread()) {
            stepAside(conf, () -> null);
        }
    }

    /** Runs {@code work} with the compile lock released. It is not run at all if the lock cannot be found. */
    static <T> T outside(HiveConf conf, Callable<T> work) throws Exception {
        boolean lost = false;
        try {
            return stepAside(conf, work);
        } catch (Lost e) {
            lost = true;
            throw e;
        } finally {
            if (!lost) {
                awaitSession(conf);
            }
        }
    }

    private static <T> T stepAside(HiveConf conf, Callable<T> work) throws Exception {
        ReentrantLock session = SessionState.get().getCompileLock();
        Lock server = Dialect.compileLock(conf);
        // With a limit on parallel compilations, the server's lock is a permit and the session's lock.
        int holds = server == session ? 0
            : (server instanceof ReentrantLock ? (ReentrantLock) server : session).getHoldCount();
        boolean locked = session.tryLock();
        for (int i = 0; i < holds; i++) {
            server.unlock();
        }
        if (!locked) {
            acquire(session, conf);
        }
        try {
            return work.call();
        } finally {
            session.unlock();
            for (int i = 0; i < holds; i++) {
                acquire(server, conf);
            }
        }
    }

    /** Waits no longer than Hive would, nor once the statement is cancelled. */
    private static void acquire(Lock lock, HiveConf conf) throws Lost {
        long seconds = conf.getTimeVar(HiveConf.ConfVars.HIVE_SERVER2_COMPILE_LOCK_TIMEOUT, TimeUnit.SECONDS);
        try {
            if (lock.tryLock(0, TimeUnit.SECONDS)) {
                return;
            }
            try (Watch watch = new Watch()) {
                watch.start();
                if (!lock.tryLock(seconds > 0 ? seconds : Integer.MAX_VALUE, TimeUnit.SECONDS)) {
                    throw new Lost(ErrorMsg.COMPILE_LOCK_TIMED_OUT.getMsg());
                }
            }
        } catch (InterruptedException e) {
            if (!Dialect.isCancelled()) {
                Thread.currentThread().interrupt();
            }
            throw new Lost("the statement was cancelled");
        }
    }

    /**
     * Interrupts a statement that is cancelled while it waits for a lock, since HiveServer2 only sets a flag.
     * The statement cannot poll the flag itself: each time, it would lose its place in the lock's queue.
     */
    private static final class Watch extends Thread implements AutoCloseable {
        private final Thread waiter = Thread.currentThread();
        private final BooleanSupplier cancelled = Dialect.cancellation();
        private boolean closed;
        private boolean fired;

        Watch() {
            super("ballast-watch");
            setDaemon(true);
        }

        @Override
        public void start() {
            try {
                super.start();
            } catch (OutOfMemoryError e) {
                closed = true; // the wait must go on, with Hive's timeout alone
            }
        }

        @Override
        public synchronized void run() {
            try {
                while (!closed && !cancelled.getAsBoolean()) {
                    wait(POLL_MILLIS);
                }
                fired = !closed;
                if (fired) {
                    waiter.interrupt();
                }
            } catch (InterruptedException e) {
                interrupt();
            }
        }

        /** Clears an interrupt that arrived just as the lock did, since that must not reach Hive's code. */
        @Override
        public synchronized void close() {
            closed = true;
            notifyAll();
            if (fired) {
                Thread.interrupted();
            }
        }
    }
}
