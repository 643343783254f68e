package ballast.bridge.hook;

import ballast.bridge.dialect.Dialect;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * HiveServer2 compiles one statement at a time, and calls the analyzer hook while it holds the lock
 * for that. The hook asks the metastore, YARN and file systems, so it hands the lock on first, and
 * queues for it again afterwards. Its trial compilations then run beside other sessions' statements,
 * as all do under {@code hive.driver.parallel.compilation}. As there, the session's own lock keeps
 * them apart from that session's other statements.
 */
final class CompileLock {
    private CompileLock() {
    }

    /** Returns once no other statement of this session is working outside the lock. */
    static void awaitSession(HiveConf conf) throws Exception {
        ReentrantLock session = SessionState.get().getCompileLock();
        while (session.isLocked() && !session.isHeldByCurrentThread()) {
            stepAside(conf, () -> null);
        }
    }

    /** Does not run {@code work} at all if the lock cannot be found. */
    static <T> T outside(HiveConf conf, Callable<T> work) throws Exception {
        try {
            return stepAside(conf, work);
        } finally {
            awaitSession(conf);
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
        try {
            if (!locked) {
                session.lock();
            }
            return work.call();
        } finally {
            session.unlock();
            for (int i = 0; i < holds; i++) {
                server.lock();
            }
        }
    }
}
