package ballast.bridge.hook;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hive.conf.HiveConf;

/**
 * The settings of a trial. Hive's compiler heeds no interrupt, but it reads its settings all the time. So
 * this is where a trial ends that has been given up on.
 */
final class TrialConf extends HiveConf {
    /** Null outside the compilation. Caches may keep these settings, and other threads read them. */
    private volatile Thread compiler;
    /** Hive's code may clear the thread's own flag. */
    private boolean interrupted;

    TrialConf(HiveConf settings) {
        super(settings);
    }

    void compiling(boolean now) {
        compiler = now ? Thread.currentThread() : null;
    }

    @Override
    public String get(String name) {
        stopIfInterrupted();
        return super.get(name);
    }

    @Override
    public String get(String name, String otherwise) {
        stopIfInterrupted();
        return super.get(name, otherwise);
    }

    /** A class whose initializer throws is lost to the whole server. */
    private void stopIfInterrupted() {
        if (compiler != Thread.currentThread()) {
            return;
        }
        interrupted |= compiler.isInterrupted();
        if (interrupted && Arrays.stream(compiler.getStackTrace())
            .noneMatch(frame -> frame.getMethodName().equals("<clinit>"))) {
            throw new CancellationException("the trial compilation was given up");
        }
    }
}
