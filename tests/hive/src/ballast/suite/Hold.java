package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.fail;

import ballast.sandbox.Sandbox;
import ballast.server.HeldFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Holds up a statement in the server until it is closed: see {@link HeldFileSystem}. */
final class Hold implements AutoCloseable {
    /** For the session whose trials are to be held. */
    static final String TRIALS =
        "set fs.file.impl.disable.cache=true; set fs.file.impl=" + HeldFileSystem.class.getName();

    private final Path file;
    private final Path reached;

    Hold(Sandbox sandbox, String name) throws IOException {
        file = Files.createFile(sandbox.home().resolve("log/" + name));
        reached = file.resolveSibling(name + ".on");
        Files.deleteIfExists(reached);
    }

    /** Returns once the statement is held. */
    <T> Future<T> start(Callable<T> statement) throws Exception {
        FutureTask<T> task = new FutureTask<>(statement);
        new Thread(task).start();
        for (int tries = 0; !Files.exists(reached); tries++) {
            if (task.isDone() && !Files.exists(reached)) {
                fail("it was not held up, and gave " + task.get());
            }
            assertFalse(tries > 6000, "it was not held up");
            Thread.sleep(20);
        }
        return task;
    }

    void release() throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void close() throws IOException {
        release();
    }
}
