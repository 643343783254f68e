package ballast.sandbox;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.io.FileUtils;

/** {@code ./dev sql}: result rows go to standard output, all else to standard error. */
public final class SqlCommand {
    private static final String USAGE = "usage: ./dev sql [--hive VERSION] [--out DIR] FILE";

    private SqlCommand() {
    }

    public static void main(String[] args) throws Exception {
        try {
            System.exit(run(new DefaultParser().parse(new Options().addOption(null, "out", true, ""), args)));
        } catch (ParseException e) {
            System.err.println("dev: " + e.getMessage() + "\n" + USAGE);
            System.exit(2);
        }
    }

    private static int run(CommandLine line) throws Exception {
        if (line.getArgs().length != 1) {
            throw new ParseException("name one script");
        }
        List<String> statements = Script.statements(read(Path.of(line.getArgs()[0])));
        Path out = line.hasOption("out") ? prepare(Path.of(line.getOptionValue("out"))) : null;

        System.err.println("dev: starting Hive " + Sandbox.HIVE_VERSION);
        try (Sandbox sandbox = new Sandbox(Map.of()).start(); Session session = sandbox.connect()) {
            int status = execute(session, statements);
            if (out != null) {
                keep(sandbox, out);
            }
            return status;
        }
    }

    private static String read(Path script) throws ParseException {
        try {
            return Files.readString(script);
        } catch (CharacterCodingException e) {
            throw new ParseException(script + " is not UTF-8: save it in that encoding");
        } catch (IOException e) {
            throw new ParseException("cannot read " + script + " (" + e + ")");
        }
    }

    /** A warehouse is replaced only where an earlier run left it. */
    private static Path prepare(Path out) throws ParseException {
        if (Files.exists(out.resolve("warehouse")) && !Files.exists(out.resolve("tasks.tsv"))) {
            throw new ParseException(out + " holds a warehouse that ./dev sql did not write");
        }
        try {
            return Files.createDirectories(out);
        } catch (IOException e) {
            throw new ParseException("cannot create the folder " + out + " (" + e + ")");
        }
    }

    private static int execute(Session session, List<String> statements)
        throws IOException, SQLException {
        for (String sql : statements) {
            Run run = session.run(sql, System.out::println);
            run.lines().forEach(System.err::println);
            if (run.failure() != null) {
                System.err.println(run.failure().getMessage() + "\nin: " + sql);
                return 1;
            }
        }
        return 0;
    }

    private static void keep(Sandbox sandbox, Path out) throws IOException {
        Map<String, Path> files = Map.of("decisions.jsonl", sandbox.decisionsFile(),
            "tasks.tsv", sandbox.tasksFile(), "hive.log", sandbox.home().resolve("log/hive.log"));
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Files.copy(file.getValue(), out.resolve(file.getKey()),
                StandardCopyOption.REPLACE_EXISTING);
        }
        FileUtils.deleteDirectory(out.resolve("warehouse").toFile());
        FileUtils.copyDirectory(sandbox.home().resolve("warehouse").toFile(),
            out.resolve("warehouse").toFile());
    }
}
