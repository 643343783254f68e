package ballast.bridge.hook;

import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hive.conf.HiveConf;

/**
 * The settings of a trial, which also stop it. Hive's compiler ignores interrupts, but it reads its settings
 * all the time. So once a trial has been given up on, reading a setting throws.
 */
final class TrialConf extends HiveConf {
    /** Null outside the compilation. Caches may keep these settings, and other threads read them. */
    private volatile Thread compiler;
    /** Remembers the interrupt, since Hive's code may clear the thread's own flag. */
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

    /** Never throws inside a static initializer, since that class would be lost to the whole server. */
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
