package ballast.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;

/** A user's function that returns its argument, and adds a byte to the log folder's "called" each time. */
@SuppressWarnings("deprecation")
public final class Noted extends org.apache.hadoop.hive.ql.exec.UDF {
    public String evaluate(String value) throws IOException {
        Files.write(Paths.get(System.getProperty("hive.log.dir"), "called"), new byte[1],
            StandardOpenOption.APPEND);
        return value;
    }
}
