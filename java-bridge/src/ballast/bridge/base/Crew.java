package ballast.bridge.base;

import java.io.IOException;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.security.UserGroupInformation;

/** Makes calls to a slow file system side by side, as the statement's user. */
public final class Crew {
    /** What each thread does, given its number. */
    public interface Work {
        void run(int thread) throws IOException;
    }

    /** The threads for the whole server. When they are used up, the caller does the work alone. */
    private static final Semaphore THREADS = new Semaphore(128);

    private Crew() {
    }

    /** Returns once every thread has ended, and throws the first failure. An interrupt is passed on. */
    public static void run(int count, Work work) throws IOException {
        UserGroupInformation user = UserGroupInformation.getCurrentUser();
        if (count == 1 || !THREADS.tryAcquire(count)) {
            for (int number = 0; number < count; number++) {
                work.run(number);
            }
            return;
        }
        AtomicReference<Throwable> failure = new AtomicReference<>();
        List<Thread> threads = new ArrayList<>();
        try {
            while (threads.size() < count) {
                int number = threads.size();
                Thread thread = new Thread(() -> user.doAs((PrivilegedAction<Boolean>) () -> {
                    try {
                        work.run(number);
                        return true;
                    } catch (Throwable e) {
                        return failure.compareAndSet(null, e);
                    }
                }), "ballast-reader");
                thread.setDaemon(true);
                thread.start();
                threads.add(thread);
            }
        } finally {
            await(threads);
            THREADS.release(count);
        }
        if (failure.get() != null) {
            throw failure.get() instanceof IOException ? (IOException) failure.get()
                : new IOException(failure.get());
        }
    }

    private static void await(List<Thread> threads) {
        boolean interrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                    threads.forEach(Thread::interrupt);
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
