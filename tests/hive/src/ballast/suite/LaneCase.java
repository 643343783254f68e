package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.ObjectStore;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.TaskRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What the tests of lanes share. */
final class LaneCase {
    /** Every move is on, and Hive plans the sorted shuffle with several reducers. */
    static final String SETTINGS = "set ballast.moves.off=; set ballast.reducers=; set ballast.slots=8;"
        + "set ballast.file.cost.bytes=32;" // a lane then needs 2 KB of rows
        + "set hive.exec.reducers.bytes.per.reducer=100; set hive.exec.reducers.max=3;"
        + Sandbox.sortAlways();
    static final String INSERT_ONLY =
        " tblproperties ('transactional'='true', 'transactional_properties'='insert_only')";
    static final String FULL_ACID =
        " tblproperties ('transactional'='true', 'transactional_properties'='default')";

    private LaneCase() {
    }

    /** Whether this Hive allows lanes into a table with these properties. */
    static boolean allows(String properties) {
        return properties.isEmpty()
            || (properties.equals(FULL_ACID) ? Sandbox.routesAcid(false) : !Sandbox.isHive3());
    }

    /** The rows that reached the table's last stage of writers, by Tez's counters. */
    static long shuffled(Run run, String table) {
        List<TaskRecord> writers =
            run.tasks().stream().filter(task -> task.table().contains("default." + table)).toList();
        return writers.stream().filter(task -> task.vertex().startsWith("Reducer")
            && writers.stream().noneMatch(later -> later.inputs().contains(task.vertex())))
            .mapToLong(TaskRecord::rows).sum();
    }

    /** No file is there that a query does not read, and nothing hidden that stock Hive does not leave. */
    static void assertNoStrayFile(Sandbox sandbox, String stock, String table, Snapshot read)
        throws Exception {
        assertEquals(read.files, list(sandbox, table).filter(path -> !isHidden(path)).count(),
            () -> "files of " + table);
        List<String> left = hidden(sandbox, table);
        assertTrue(hidden(sandbox, stock).containsAll(left), left::toString);
    }

    private static boolean isHidden(String path) {
        return path.matches("(?s)(.*/)?[._].*");
    }

    private static List<String> hidden(Sandbox sandbox, String table) throws Exception {
        return list(sandbox, table).filter(path -> isHidden(path) && !path.endsWith(".crc"))
            .map(path -> path.replaceAll("\\d+", "#")).toList();
    }

    private static Stream<String> list(Sandbox sandbox, String table) throws Exception {
        if (ObjectStore.WANTED) {
            return ObjectStore.shared().list(sandbox, table).stream();
        }
        Path folder = sandbox.home().resolve("warehouse/" + table);
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).map(path -> folder.relativize(path).toString()).toList()
                .stream();
        }
    }
}
