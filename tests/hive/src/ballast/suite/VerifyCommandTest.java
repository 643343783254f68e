package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.LanesLostFileSystem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** `ballast verify`, against the sandbox. */
@Tag("slow")
class VerifyCommandTest {
    /** Starts the command with Hive's jars, as an admin would. */
    static ProcessBuilder command(String... arguments) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of(Sandbox.COMMAND),
            Stream.of(arguments))
            .toList()).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return builder;
    }

    private static JsonNode verify(Sandbox sandbox, int status) throws Exception {
        Process process = command("verify", "--json", "--url", sandbox.url()).start();
        JsonNode json = new ObjectMapper().readTree(process.getInputStream());
        assertEquals(status, process.waitFor(), json::toString);
        try (Session hive = sandbox.connect()) {
            assertEquals(List.of(), hive.sql("show databases like 'ballast*'"));
        }
        try (Stream<Path> left = Files.walk(sandbox.home().resolve("warehouse"))) {
            assertEquals(List.of(), left.filter(path -> path.toString().contains("ballast_verify")).toList());
        }
        return json;
    }

    private static List<String> moves(JsonNode json, String verdict) {
        return json.get("trials").findParents("verdict").stream()
            .filter(trial -> trial.get("verdict").asText().equals(verdict))
            .map(trial -> trial.get("move").asText()).distinct().toList();
    }

    @Tag("twins")
    @Test
    void eachMoveIsMadeAndFoundSafe() throws Exception {
        JsonNode json = verify(Sandbox.shared(), 0);
        assertEquals(Sandbox.isHive3()
            ? List.of("lanes", "route", "blocks", "statistics", "batch", "load", "sort", "skip-merge")
            : List.of("lanes", "route", "blocks", "statistics", "batch", "load", "sort", "skip-merge",
                "split"),
            moves(json, "safe"), json::toString);
        for (JsonNode trial : json.get("trials")) {
            if (trial.get("table").asText().matches("external.*|ORC.*")
                && !(Sandbox.isHive3() && trial.get("move").asText().matches("split|statistics"))) {
                assertEquals("safe", trial.get("verdict").asText(), trial::toString);
            }
        }
    }

    @Test
    void aBuildOnWhichLanesLoseFilesIsFoundOut() throws Exception {
        try (Sandbox sandbox = new Sandbox(Map.of("fs.file.impl", LanesLostFileSystem.class.getName()))
            .start(Sandbox.QUICK)) {
            JsonNode json = verify(sandbox, 1);
            assertEquals(List.of("lanes"), moves(json, "unsafe"), json::toString);
        }
    }
}
