package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** What the bridge and the library really say to each other, against the schemas in protocol/. */
class ProtocolTest extends HiveCase {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonSchema REQUEST = schema("request.json");
    private static final JsonSchema REPLY = schema("reply.json");
    private static final String ORC = PLAIN + " stored as orc";

    @TempDir
    static Path folder;
    /** The requests of {@link #runStatements}, each with its reply. */
    private static List<JsonNode> saved;

    @BeforeEach
    void saveRequests() throws Exception {
        if (saved != null) {
            return;
        }
        sandbox.editSite(Map.of("ballast.request.dir", folder.toString()));
        try {
            runStatements();
        } finally {
            sandbox.editSite(Map.of());
        }
        saved = new ArrayList<>();
        for (Path file : files(folder)) {
            saved.add(JSON.readTree(file.toFile()));
        }
    }

    /** EXPLAIN will do where the edits are the analyzer hook's, or where only the request matters. */
    private void runStatements() throws Exception {
        String few = source("id int, k string", ROWS, i -> i + "\t" + (i % 2 > 0 ? "hot" : "k" + i % 3));
        hive.sql("analyze table " + few + " compute statistics for columns");
        String table = create(ORC);
        planOneReducer();
        fixReducers();
        hive.sql("set hive.stats.column.autogather=false; set tez.grouping.min-size=35000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=35000");
        hive.run("insert into " + table + " select id, k from " + few + " distribute by k");
        explain("insert into " + create(PLAIN + " clustered by (id) into 2 buckets stored as orc")
            + " select * from " + few);
        String many = source("id int, k string", ROWS, i -> i + "\t" + (i % 4 > 0 ? "hot" : i / 4 % 600));
        explain("insert into " + table + " select * from " + many + " distribute by k");

        explain("insert into " + table + " select * from " + many + " distribute by k sort by id");

        String view = create("create view $t as select id, k from " + skewed + " where n in (0, -1)");
        String query = " select cast(rank() over (partition by v.k order by e) as int), v.k from"
            + " (select e, k from " + view + " lateral view explode(array(id, 1)) x as e) v left join"
            + " (select k, count(distinct id) c from " + few + " group by k) f on v.k = f.k and v.e > f.c";
        explain("insert into " + table + " (id, k)" + query);
        hive.with(Map.of("hive.auto.convert.join", "false"), () -> explain("insert into " + table + query));

        hive.with(Map.of("ballast.reducers", "", "hive.stats.column.autogather", "true"),
            () -> hive.run("insert into " + create(ORC) + " select id + 1, k from " + skewed));

        String parted = create(PLAIN + "; insert into $t select * from " + few);
        hive.sql("set ballast.split=apply; set ballast.slots=8; " + Sandbox.sortAlways());
        hive.run("explain insert into " + create(ORC) + " select * from " + parted);

        hive.sql("set hive.exec.dynamic.partition=false");
        assertNotNull(hive.run("insert into " + table + " partition (k) select * from " + few, row -> { })
            .failure());
    }

    @Test
    void realRequestsFitTheSchemasAndReplayAlike() throws Exception {
        assertEquals(Set.of("parsed", "analyzer", "pre-execution"),
            Set.copyOf(saved.stream().map(request -> request.get("hook").asText()).toList()));
        assertSound(folder);
    }

    /** After a run of other tests with this variable set, it checks all that they saved. */
    @Test
    @EnabledIfEnvironmentVariable(named = "BALLAST_REQUESTS", matches = ".+")
    void soDoThoseOfAWholeRun() throws Exception {
        assertSound(Path.of(System.getenv("BALLAST_REQUESTS")));
    }

    @Test
    void theSchemaHasJustTheKindsOfEditThatAreSent() {
        Set<String> written = new TreeSet<>();
        REPLY.getSchemaNode().at("/definitions/edit/properties/edit/enum")
            .forEach(kind -> written.add(kind.asText()));
        assertEquals(written, new TreeSet<>(edits().map(edit -> edit.get("edit").asText()).toList()));
        assertTrue(edits().anyMatch(edit -> edit.has("cutting") && edit.findValue("shares") != null));
    }

    /** Only a reply with a decision is saved. The others are had by replaying part of a request. */
    @Test
    void theRepliesThatAreNeverSavedFitToo() throws Exception {
        ObjectNode request = first(one -> one.has("trial"));
        request.remove(List.of("reply", "branch", "memo", "plan", "tables", "optimized", "authorized",
            "trial"));
        assertAnswer(List.of("try", "memo"), request);
        request.retain("version", "hook", "query_id", "settings", "server_settings").putObject("outline")
            .put("explain_analyze", false).put("recompiled", true).put("hook_follows", false)
            .put("reads_tables", true);
        assertAnswer(List.of("no_trial", "memo"), request);
        request.put("hook", "settings").remove("outline");
        assertAnswer(List.of("min_bytes", "timeout_ms", "hive_settings"), request);
        ((ObjectNode) request.put("target", "default.t").get("server_settings"))
            .put("ballast.tables.deny", "default.*");
        assertAnswer(List.of("excluded", "min_bytes", "timeout_ms", "hive_settings"),
            request);
    }

    @Test
    void aSpoiledRequestIsRefused() {
        ObjectNode request = first(one -> one.has("no_trial"));
        for (String part : List.of("", "/hive", "/hive/settings/hive.execution.engine", "/statement",
            "/statement/syntax", "/tables/" + request.at("/plan/inserts/0/table").asText(), "/plan",
            "/plan/inserts/0", "/plan/operators/0", "/plan/works/0", "/plan/jobs/0", "/plan/tasks/0")) {
            assertRefused(REQUEST, request, part + "/novelty", 1);
        }
        assertRefused(REQUEST, request, "/version", 1);
        assertRefused(REQUEST, request, "/hook", "post-execution");
        assertRefused(REQUEST, request, "/hook", "settings");
        assertRefused(REQUEST, request, "/authorized", true);
        assertRefused(REQUEST, request, "/plan", null);
        assertRefused(REQUEST, request, "/plan/inserts/0/sinks", null);
        assertRefused(REQUEST, request, "/plan/operators/0/vertex", "Map 1");
        assertRefused(REQUEST, request, "/plan/operators/0/predicate", List.of(Map.of("kind", "call")));
    }

    @Test
    void aSpoiledReplyIsRefused() {
        JsonNode reply = first(one -> one.at("/reply/audits").size() > 0).get("reply");
        for (String part : List.of("", "/decisions/0", "/audits/0", "/audits/0/predicted")) {
            assertRefused(REPLY, reply, part + "/novelty", 1);
        }
        assertRefused(REPLY, reply, "/decisions/0/record/moves", null);
        assertRefused(REPLY, reply, "/decisions/0/record/candidates", null);
        assertRefused(REPLY, reply, "/decisions/0/record/outcome", "done");
    }

    @Test
    void eachKindOfEditHasItsOwnFields() {
        edits().forEach(edit -> {
            ObjectNode reply = JSON.createObjectNode();
            reply.putArray("decisions");
            reply.putArray("edits").add(edit);
            assertRefused(REPLY, reply, "/edits/0/novelty", 1);
            assertRefused(REPLY, reply, "/edits/0/edit", "novelty");
            assertRefused(REPLY, reply, "/edits/0/edit", edit.has("text") ? "set" : "rewrite");
            edit.fieldNames().forEachRemaining(name -> {
                if (!name.matches("cutting|loaders|movers")) {
                    assertRefused(REPLY, reply, "/edits/0/" + name, null);
                }
            });
        });
    }

    private static JsonSchema schema(String name) {
        try {
            return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
                .getSchema(JSON.readTree(Sandbox.ROOT.resolve("protocol").resolve(name).toFile()));
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private static List<Path> files(Path parent) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.filter(file -> file.toString().endsWith(".json")).sorted().toList();
        }
    }

    private static ObjectNode first(Predicate<JsonNode> wanted) {
        return saved.stream().filter(wanted).findFirst().orElseThrow().deepCopy();
    }

    private static Stream<JsonNode> edits() {
        return saved.stream().flatMap(request -> request.get("reply").findParents("edit").stream())
            .distinct();
    }

    /** The decision's record, or the whole reply if it has none. A decision of `error` exits with 1. */
    private static JsonNode replay(Path file) throws Exception {
        Process command = new ProcessBuilder(Sandbox.COMMAND, "replay", "--json", file.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        JsonNode printed = JSON.readTree(command.getInputStream().readAllBytes());
        command.waitFor();
        return printed;
    }

    private static String choice(JsonNode record) {
        return record.path("moves") + " " + record.path("cause");
    }

    private static void assertSound(Path parent) throws Exception {
        List<Path> files = files(parent);
        assertFalse(files.isEmpty(), "no request was saved in " + parent);
        List<String> faults = new ArrayList<>();
        for (Path file : files) {
            JsonNode request = JSON.readTree(file.toFile());
            JsonNode reply = request.path("reply");
            REQUEST.validate(request).forEach(fault -> faults.add(file + ": request " + fault));
            REPLY.validate(reply).forEach(fault -> faults.add(file + ": reply " + fault));
            String chosen = choice(reply.at("/decisions/" + request.get("branch") + "/record"));
            String replayed = choice(replay(file));
            if (!chosen.equals(replayed)) {
                faults.add(file + ": " + chosen + " is replayed as " + replayed);
            }
        }
        assertTrue(faults.isEmpty(), () -> faults.size() + " faults, starting with:\n"
            + String.join("\n", faults.subList(0, Math.min(faults.size(), 30))));
    }

    private void assertAnswer(List<String> fields, JsonNode request) throws Exception {
        assertEquals(Set.of(), REQUEST.validate(request));
        JsonNode reply = replay(Files.writeString(sandbox.home().resolve("part.json"), request.toString()));
        assertEquals(Set.of(), REPLY.validate(reply));
        assertTrue(reply.size() == fields.size() && fields.stream().allMatch(reply::has), reply::toString);
    }

    /** Sets one field in a copy of a sound message, or removes it if {@code value} is null. */
    private static void assertRefused(JsonSchema schema, JsonNode sound, String field, Object value) {
        assertEquals(Set.of(), schema.validate(sound));
        JsonNode spoiled = sound.deepCopy();
        JsonPointer pointer = JsonPointer.compile(field);
        ObjectNode parent = (ObjectNode) spoiled.at(pointer.head());
        if (value == null) {
            parent.remove(pointer.last().getMatchingProperty());
        } else {
            parent.set(pointer.last().getMatchingProperty(), JSON.valueToTree(value));
        }
        assertFalse(schema.validate(spoiled).isEmpty(), field + " = " + value);
    }
}
