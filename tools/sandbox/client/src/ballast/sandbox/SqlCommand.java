package ballast.sandbox;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.io.FileUtils;

/** {@code ./dev sql}: result rows go to standard output, all else to standard error. */
public final class SqlCommand {
    private static final String USAGE =
        "usage: ./dev sql [--hive VERSION] [--out DIR] [--site KEY=VALUE]... [--jar FILE]... FILE";
    /** The sandbox finds its servers by these, and keeps them on loopback. */
    private static final String ADDRESSES = "(hive\\.)?metastore\\.(thrift\\.)?(uris|port|bind\\.host)"
        + "|hive\\.server2\\.(thrift\\.(port|bind\\.host)|transport\\.mode|webui\\.(port|host))";

    private SqlCommand() {
    }

    public static void main(String[] args) throws Exception {
        Options options = new Options();
        List.of("out", "site", "jar").forEach(name -> options.addOption(null, name, true, ""));
        try {
            System.exit(run(new DefaultParser().parse(options, args)));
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
        Map<String, String> site = site(values(line, "site"));
        List<Path> jars = jars(values(line, "jar"));
        Path out = line.hasOption("out") ? prepare(Path.of(line.getOptionValue("out"))) : null;

        System.err.println("dev: starting Hive " + Sandbox.HIVE_VERSION);
        try (Sandbox sandbox = new Sandbox(site).withJars(jars)) {
            int status;
            try (Session session = sandbox.start().connect()) {
                status = execute(session, statements);
            } catch (IOException | SQLException e) {
                System.err.println("dev: " + e.getMessage());
                return 1;
            }
            if (out != null) {
                keep(sandbox, out);
            }
            return status;
        }
    }

    private static List<String> values(CommandLine line, String option) {
        return line.hasOption(option) ? List.of(line.getOptionValues(option)) : List.of();
    }

    /** Of two values for one key, the later holds. */
    static Map<String, String> site(List<String> settings) throws ParseException {
        Map<String, String> site = new LinkedHashMap<>();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2 || !parts[0].matches("\\S+")) {
                throw new ParseException("--site takes KEY=VALUE, with no space in KEY, and not " + setting);
            }
            if (parts[0].matches(ADDRESSES)) {
                throw new ParseException("--site cannot set " + parts[0]
                    + ": the sandbox chooses where its servers listen");
            }
            if (setting.chars().anyMatch(c -> c < ' ' && "\t\r\n".indexOf(c) < 0)) {
                throw new ParseException("--site has a control character, which XML cannot hold");
            }
            site.put(parts[0], parts[1]);
        }
        return site;
    }

    static List<Path> jars(List<String> names) throws ParseException {
        for (String name : names) {
            if (!Files.isRegularFile(Path.of(name))) {
                throw new ParseException("--jar " + name + " is not a file");
            }
            try {
                new JarFile(name).close();
            } catch (IOException e) {
                throw new ParseException("--jar " + name + " cannot be read as a jar (" + e + ")");
            }
        }
        return names.stream().map(Path::of).toList();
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

    /** Hive deletes staging folders after a statement has returned, so it is stopped and they are skipped. */
    static void keep(Sandbox sandbox, Path out) throws IOException {
        sandbox.stop();
        Map<String, Path> files = Map.of("decisions.jsonl", sandbox.decisionsFile(),
            "tasks.tsv", sandbox.tasksFile(), "hive.log", sandbox.home().resolve("log/hive.log"));
        for (Map.Entry<String, Path> file : files.entrySet()) {
            Files.copy(file.getValue(), out.resolve(file.getKey()),
                StandardCopyOption.REPLACE_EXISTING);
        }
        FileUtils.deleteDirectory(out.resolve("warehouse").toFile());
        FileUtils.copyDirectory(sandbox.home().resolve("warehouse").toFile(),
            out.resolve("warehouse").toFile(), file -> !file.getName().startsWith(".hive-staging"));
    }
}
