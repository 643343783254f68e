package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.MetastoreTap;
import ballast.sandbox.ObjectStore;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.ForgetfulClient;
import ballast.server.MetastoreWitness;
import ballast.server.ThreadWatcher;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.SourceTable;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The move load: fewer calls, and a metastore that ends as it would have. */
@Tag("slow")
@Tag("twins")
class LoadTest extends OwnServerCase {
    /** More than one call takes. */
    private static final int PARTITIONS = 140;
    private static final int FEW = 24;
    /** A call serves fewer where Hive keeps its 15 threads: on a store, and for an external overwrite. */
    private static final int MOST_CALLS = Sandbox.isHive3() || ObjectStore.WANTED ? 80 : 60;
    private static final String TABLE = "table $t (id int, v string) partitioned by (k string) stored as orc";
    private static final String EXTERNAL = "create external " + TABLE;
    private static final String ACID = "create " + TABLE + " tblproperties ('transactional'='true')";
    private static final String INSERT_ONLY =
        ACID.replace("'true'", "'true', 'transactional_properties'='insert_only'");
    private static final String WARNING = "could not update stats";
    private static final String LOOKUP =
        Sandbox.isHive3() ? "get_partitions_by_names" : "get_partitions_by_names_req";

    private static MetastoreTap tap;
    private static String days;

    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of(
            "hive.metastore.transactional.event.listeners", MetastoreWitness.class.getName(),
            "hive.metastore.pre.event.listeners", MetastoreWitness.Authorizer.class.getName()));
        tap = new MetastoreTap(server);
        server.start(Sandbox.QUICK);
    }

    @AfterAll
    static void closeTap() throws Exception {
        tap.close();
    }

    @BeforeEach
    void prepare() throws Exception {
        if (days == null) {
            days = source("id int, v string, k string", PARTITIONS,
                i -> i + "\tv\t" + (i < 2 * COLD.size() && i % 2 == 0 ? COLD.get(i / 2) : "day" + i));
        }
        planOneReducer();
        hive.sql(Sandbox.sortAlways() + "; set hive.exec.max.dynamic.partitions.pernode=1000");
    }

    private static ThriftHiveMetastore.Client client(TSocket socket) throws Exception {
        socket.open();
        return new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
    }

    private static TSocket socket() throws Exception {
        return new TSocket("127.0.0.1", URI.create(server.metastoreUri()).getPort());
    }

    private static String insert(String verb, int partitions) {
        return "insert " + verb + " table $t partition (k) select * from " + days + " where id < "
            + partitions;
    }

    /** What one statement did. Its lines do not name their table or the time. */
    private record Effect(Run run, Map<String, Integer> calls, List<String> events, List<String> checks,
                          List<String> partitions) {
        int calls(String method) {
            return calls.getOrDefault(method, 0);
        }
    }

    private static List<String> plain(Stream<String> lines, String table) {
        return lines.map(line -> line.replaceAll("\\b" + table + "\\b", "t").replaceAll("\\d{10,}", "#"))
            .sorted().toList();
    }

    private Effect effect(String table, String sql, boolean on) throws Exception {
        Path witnessed = sandbox.home().resolve("log/" + MetastoreWitness.FILE);
        hive.sql("set ballast.mode=" + (on ? "apply" : "off"));
        Files.writeString(witnessed, "");
        tap.take();
        Run run = hive.run(sql.replace("$t", table), row -> { });
        Map<String, Integer> calls = tap.take();
        List<String> lines = plain(Files.readAllLines(witnessed).stream(), table);
        assertEquals(on, run.decisions().stream().anyMatch(decision -> moves(decision).contains("load")),
            () -> run.decisions() + " " + run.failure());
        try (TSocket socket = socket()) {
            return new Effect(run, calls, lines.stream().filter(line -> !line.startsWith("may ")).toList(),
                lines.stream().filter(line -> line.startsWith("may ")).distinct().toList(),
                plain(client(socket).get_partitions("default", table, (short) -1).stream()
                    .map(one -> ("" + one).replace("" + one.getParameters(),
                        "" + sorted(one.getParameters()))), table));
        }
    }

    private static List<String> sorted(Map<String, String> properties) {
        return properties.entrySet().stream().map(Object::toString).sorted().toList();
    }

    private static void assertSameLines(List<String> stock, List<String> ballast) {
        List<String> missing = new ArrayList<>(stock);
        ballast.forEach(missing::remove);
        List<String> added = new ArrayList<>(ballast);
        stock.forEach(added::remove);
        assertEquals(missing.stream().limit(2).toList(), added.stream().limit(2).toList());
    }

    /** Without DML events, Hive 3's new partitions share events, as Hive 4's always do. */
    private static void assertSameEffect(Effect off, Effect on, boolean events) {
        assertEquals(null, off.run.failure());
        assertEquals(null, on.run.failure());
        assertFalse(events && off.events.isEmpty() || off.checks.isEmpty() || off.partitions.isEmpty());
        boolean shared = Sandbox.isHive3() && !events;
        assertSameLines(off.events.stream().filter(line -> !shared || !line.startsWith("event ")).toList(),
            on.events.stream().filter(line -> !shared || !line.startsWith("event ")).toList());
        assertSameLines(off.checks, on.checks);
        assertSameLines(off.partitions, on.partitions);
    }

    /** The second statement meets old partitions and new ones. */
    @ParameterizedTest(name = "{0}, DML events {1}, stages in parallel {2}")
    @CsvSource({"external, false, false", "external, true, true", "acid, false, true", "acid, true, false",
        "insert-only, true, false"})
    void theMetastoreEndsTheSame(String kind, boolean events, boolean parallel) throws Exception {
        assumeFalse(Sandbox.isHive3() && kind.equals("insert-only"));
        String ddl = Map.of("external", EXTERNAL, "acid", ACID, "insert-only", INSERT_ONLY).get(kind);
        String stock = create(ddl);
        String table = create(ddl);
        hive.sql("set hive.metastore.dml.events=" + events + "; set hive.exec.parallel=" + parallel);
        for (String sql : List.of(insert("into", FEW), insert("overwrite", PARTITIONS),
            insert("into", FEW))) {
            Effect off = effect(stock, sql, false);
            Effect on = effect(table, sql, true);
            assertSameEffect(off, on, events);
            // Hive 3 has no call for many events.
            assertTrue(on.calls.entrySet().stream().allMatch(calls -> calls.getValue() < FEW
                || Sandbox.isHive3() && events && calls.getKey().matches("fire_listener.*|add_partition_.*")),
                on.calls::toString);
            assertTrue(Sandbox.isHive3() && events || MetastoreTap.total(on.calls) < MOST_CALLS,
                on.calls::toString);
        }
        Snapshot before = snapshot(stock);
        Snapshot after = snapshot(table);
        assertSame(before, after);
        assertEquals(before.wholeStatistics(), after.wholeStatistics());
    }

    /** A materialized view keeps the counts, and they decide how it may be rebuilt. */
    @ParameterizedTest(name = "hive.stats.reliable={0}")
    @ValueSource(booleans = {false, true})
    void aTransactionsCountsAddUp(boolean reliable) throws Exception {
        assumeFalse(Sandbox.isHive3());
        List<String> counts = new ArrayList<>();
        for (boolean on : List.of(false, true)) {
            String table = create(ACID);
            String view = create("create materialized view $t stored as orc as select id, k from " + table);
            hive.sql("set hive.stats.reliable=" + reliable);
            assertEquals(on && !reliable ? 1 : FEW,
                effect(table, insert("into", FEW), on).calls("update_transaction_statistics"));
            assertEquals(null, effect(table, "merge into $t t using " + days + " s on t.id = s.id when "
                + "matched and s.id < 5 then delete when matched then update set v = 'new' when not matched "
                + "and s.id < 40 then insert values (s.id, s.v, s.k)", on).run.failure());
            try (TSocket socket = socket()) {
                SourceTable source = client(socket).get_table_req(new GetTableRequest("default", view))
                    .getTable().getCreationMetadata().getSourceTables().get(0);
                assertTrue(source.getInsertedCount() >= 40 && source.getDeletedCount() >= 5,
                    source::toString);
                counts.add(source.getInsertedCount() + " " + source.getUpdatedCount() + " "
                    + source.getDeletedCount() + sorted("select * from " + table));
            }
        }
        assertEquals(counts.get(0), counts.get(1));
    }

    static Stream<String> safeToRepeat() {
        return Sandbox.isHive3()
            ? Stream.of(LOOKUP, "add_partitions", "alter_partitions_with_environment_context")
            : Stream.of(LOOKUP, "add_write_notification_log_in_batch", "fire_listener_event");
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("safeToRepeat")
    void whenACallForManyFailsEachMakesItsOwn(String method) throws Exception {
        String ddl = (method.startsWith("fire") ? EXTERNAL : ACID) + "; " + insert("into", FEW / 2);
        String stock = create(ddl);
        String table = create(ddl);
        hive.sql("set hive.metastore.dml.events=" + !Sandbox.isHive3());
        Effect off = effect(stock, insert("into", FEW), false);
        long failures = logged("one call for (\\d+) partitions failed");
        tap.trap(method, () -> true);
        if (Sandbox.isHive3() && method.equals(LOOKUP)) { // the hook makes the first of these
            tap.trap(method, () -> {
                tap.trap(method, () -> true);
                return false;
            });
        }
        assertSameEffect(off, effect(table, insert("into", FEW), true), !Sandbox.isHive3());
        assertTrue(logged("one call for (\\d+) partitions failed") > failures);
    }

    private static String error(Run run, String table) {
        assertNotNull(run.failure());
        return run.failure().getErrorCode() + run.failure().getMessage()
            .replaceAll("\\b" + table + "\\b", "t").replaceAll("(hive_|Query ID: )\\S+", "");
    }

    private void assertNothingLeft(Run run) {
        List<String> said = run.log().stream().filter(line -> line.contains(ThreadWatcher.SAYS)).toList();
        assertTrue(said.size() == 1 && said.get(0).matches(".*has org.apache.* and 15"), said::toString);
    }

    private void watchTheThread() throws Exception {
        for (String hooks : List.of("hive.exec.post.hooks", "hive.exec.failure.hooks")) {
            hive.sql("set " + hooks + "=" + ThreadWatcher.class.getName());
        }
    }

    @Test
    void countsThatCannotBeStoredAreAWarning() throws Exception {
        assumeFalse(Sandbox.isHive3());
        watchTheThread();
        for (boolean on : List.of(false, true)) {
            String table = create(ACID);
            int warnings = sandbox.hiveLog().split(WARNING).length;
            tap.trap("update_transaction_statistics", () -> true);
            Effect effect = effect(table, insert("into", FEW), on);
            assertEquals(null, effect.run.failure());
            assertEquals(FEW, hive.sql("select * from " + table).size());
            assertEquals(1, effect.calls("update_transaction_statistics"));
            // The sandbox does not log Hive's own warning.
            assertEquals(warnings + (on ? 1 : 0), sandbox.hiveLog().split(WARNING).length);
            assertNothingLeft(effect.run);
        }
    }

    @Test
    void anotherClientsMissingPartitionIsAskedForAgain() throws Exception {
        String ddl = (Sandbox.isHive3() ? EXTERNAL : ACID) + "; " + insert("into", FEW);
        String stock = create(ddl);
        String table = create(ddl);
        Effect off = effect(stock, insert("into", FEW), false);
        hive.sql("set hive.exec.pre.hooks=ballast.hive.BallastHook," + ForgetfulClient.class.getName());
        Effect on = effect(table, insert("into", FEW), true);
        assertEquals(FEW, on.calls("get_partition_with_auth"), on.calls::toString);
        assertSameEffect(off, on, false);
        assertEquals(2 * FEW, hive.sql("select * from " + table).size());
    }

    @Test
    void partitionsThatWouldComeWithoutTheirColumnsAreLeftToHive() throws Exception {
        hive.sql("set metastore.client.skip.columns.for.partitions=TRUE");
        Run run = hive.run(insert("into", FEW).replace("$t", create(ACID)));
        assertFalse(moves(run.decision()).contains("load"));
        assertTrue(("" + run.decision()).contains("without some columns"), run.decision()::toString);
    }

    @Test
    void theAuthorizersRefusalIsTheSameError() throws Exception {
        watchTheThread();
        List<String> errors = new ArrayList<>();
        for (boolean on : List.of(false, true)) {
            String table = create(EXTERNAL);
            Effect effect = effect(table, insert("into", FEW).replace("*",
                "id, v, if(id = 7, '" + MetastoreWitness.FORBIDDEN + "', k)"), on);
            errors.add(error(effect.run, table));
            assertFalse(effect.partitions.toString().contains(MetastoreWitness.FORBIDDEN));
            assertNothingLeft(effect.run);
        }
        assertEquals(errors.get(0), errors.get(1));
    }

    /** It adds a partition after the load has found none. */
    @Test
    void anotherWriterGetsThereFirst() throws Exception {
        List<Effect> effects = new ArrayList<>();
        for (boolean on : List.of(false, true)) {
            String table = create(EXTERNAL);
            Callable<Boolean> writer = () -> {
                try (TSocket socket = socket()) {
                    client(socket).append_partition("default", table, List.of("day1"));
                }
                return false;
            };
            tap.trap(!Sandbox.isHive3() ? "add_partitions_req"
                : on ? "add_partitions" : "add_partition_with_environment_context", writer);
            effects.add(effect(table, insert("into", 8), on));
            assertEquals(null, effects.get(effects.size() - 1).run.failure());
            assertEquals(8, hive.sql("select * from " + table).size());
        }
        assertEquals(1 + 8, effects.get(1).calls.entrySet().stream()
            .filter(calls -> calls.getKey().startsWith("add_partition")).mapToInt(Map.Entry::getValue).sum());
        assertEquals(effects.get(0).partitions.size(), effects.get(1).partitions.size());
    }

    @Test
    void aTinyInsertIsServedToo() throws Exception {
        hive.sql("reset; set hive.exec.dynamic.partition.mode=nonstrict; set ballast.min.bytes=");
        Effect on = effect(create(EXTERNAL), insert("overwrite", FEW), true);
        assertEquals(List.of("load"), moves(on.run.decision()));
        assertTrue(on.calls.values().stream().allMatch(calls -> calls < FEW), on.calls::toString);
    }
}
