package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import ballast.sandbox.Session;
import ballast.server.HeldFileSystem;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** HiveServer2 compiles one statement at a time. Ballast's waiting must not be the others' too. */
class CompileLockTest extends HiveCase {
    @Tag("twins")
    @Test
    void anotherSessionCompilesWhileTheAnalyzerHookWaits() throws Exception {
        String table = create(PLAIN);
        hive.sql("set fs.file.impl.disable.cache=true; set fs.file.impl=" + HeldFileSystem.class.getName());
        Path hold = Files.createFile(sandbox.home().resolve("log/hold"));
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Session other = sandbox.connect()) {
            Future<JsonNode> insert = threads.submit(() -> explain("insert into " + table
                + " partition (k) select id, k from " + skewed + " distribute by k"));
            while (!Files.exists(hold.resolveSibling("held"))) {
                assertNull(insert.isDone() ? insert.get() : null, "the hook was not held up");
                Thread.sleep(20);
            }
            try {
                assertEquals(List.of("1"),
                    threads.submit(() -> other.sql("select 1")).get(2, TimeUnit.MINUTES));
            } finally {
                Files.delete(hold);
            }
            assertEquals("distributed", insert.get().path("reshaped").asText());
        } finally {
            threads.shutdown();
        }
    }
}
