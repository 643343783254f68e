package ballast.bench;

import ballast.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * The benchmark's command line.
 *
 * @param url null for the sandbox
 */
record Choices(int rows, int rounds, Pattern parts, Pattern plans, String url, boolean yarn, boolean etl,
               Path out) {
    /** A source of fewer rows is under Ballast's default for ballast.min.bytes. */
    private static final int LEAST_ROWS = 700_000;
    /** Enough for that even in ORC or gzip. */
    private static final int ETL_ROWS = 1_100_000;

    static Choices parse(String[] args) {
        Arguments arguments = Arguments.parse(args, 3_000_000, new Option(null, "quick", false, ""),
            new Option(null, "yarn", false, ""), Arguments.valued("rounds"), Arguments.valued("only"),
            Arguments.valued("plans"), Arguments.valued("url"), Arguments.valued("out"),
            Arguments.valued("suite"));
        CommandLine line = arguments.line();
        boolean quick = line.hasOption("quick");
        String rounds = line.getOptionValue("rounds", quick ? "1" : "3");
        if (!rounds.matches("[1-9]\\d?")) {
            throw new Refusal("--rounds takes a number from 1 to 99");
        }
        boolean etl = line.hasOption("suite");
        if (etl && (!line.getOptionValue("suite").trim().equalsIgnoreCase("etl") || line.hasOption("url")
            || line.hasOption("yarn"))) {
            throw new Refusal("--suite takes etl, which runs only in the sandbox");
        }
        Choices choices = new Choices(
            line.hasOption("rows") || !quick && !etl ? arguments.rows() : etl ? ETL_ROWS : LEAST_ROWS,
            Integer.parseInt(rounds), pattern(line, "only", quick && !etl ? "hot|buckets" : ".*"),
            pattern(line, "plans", ".*"), line.getOptionValue("url"), line.hasOption("yarn"), etl,
            Path.of(line.getOptionValue("out", Sandbox.ROOT + "/build/bench")));
        List<String> parts = etl ? EtlStatement.ALL.stream().map(EtlStatement::name).toList() : Bench.PARTS;
        if (parts.stream().noneMatch(choices::has)) {
            throw new Refusal("--only matches none of: " + String.join(", ", parts));
        }
        if ((choices.url != null || choices.yarn)
            && Arrays.stream(Workload.values()).noneMatch(w -> choices.has("" + w))) {
            throw new Refusal("with --url or --yarn, --only must match one of "
                + Arrays.toString(Workload.values()));
        }
        return choices;
    }

    private static Pattern pattern(CommandLine line, String option, String otherwise) {
        try {
            return Pattern.compile(line.getOptionValue(option, otherwise).trim(), Pattern.CASE_INSENSITIVE);
        } catch (PatternSyntaxException e) {
            throw new Refusal("--" + option + " takes a regular expression: " + e.getDescription());
        }
    }

    boolean has(String part) {
        return parts.matcher(part).matches();
    }

    /** What every session sets first. */
    String setup() {
        return Clock.SETUP + "; set hive.exec.dynamic.partition.mode=nonstrict"
            + (rows < LEAST_ROWS ? "; set ballast.min.bytes=" + 20L * rows : "");
    }
}
