package ballast.bench;

import ballast.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A program in tools/bench/NAME whose jars clash with Hive's. need_tool in scripts/setup.sh gets them. */
record Tool(String name) {
    Path home() {
        return Sandbox.ROOT.resolve("build/tools/" + name);
    }

    String classpath() throws IOException {
        return Files.readString(home().resolve("classpath")).trim();
    }

    /**
     * The command that runs it from its source, with the sandbox's classes. Insert JVM options at index 1.
     */
    List<String> command(String source, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-cp",
            classpath() + ":" + Sandbox.jar("server"),
            Sandbox.ROOT.resolve("tools/bench/" + name + "/" + source).toString()));
        command.addAll(List.of(arguments));
        return command;
    }
}
