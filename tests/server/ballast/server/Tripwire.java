package ballast.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.Collections;

/** A test puts a call of {@link #pass} at the head of Ballast's methods, to make each fail in turn. */
public final class Tripwire {
    private static final Path LOG = Paths.get(System.getProperty("hive.log.dir"));

    private Tripwire() {
    }

    /** Adds the method to the log folder's "passed", and throws if "trip" names that line's number. */
    public static synchronized void pass(String method) throws IOException {
        Files.write(LOG.resolve("passed"), Collections.singleton(method), StandardOpenOption.APPEND);
        int count = Files.readAllLines(LOG.resolve("passed")).size();
        if (Files.readAllLines(LOG.resolve("trip")).contains("" + count)) {
            throw count % 2 == 0 ? new NoSuchMethodError(method) : new OutOfMemoryError(method);
        }
    }
}
