package ballast.bench;

import ballast.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Option;

/**
 * The benchmark's command line.
 *
 * @param url   null for the sandbox
 * @param suite account, etl, load, nights or unchanged; empty for the workloads
 * @param lag   milliseconds that are added to each call to the metastore
 */
record Choices(int rows, int rounds, Pattern parts, Pattern plans, String url, boolean yarn, boolean spark,
               String suite, int lag, Path out) {
    /** A source of fewer rows is under Ballast's default for ballast.min.bytes. */
    private static final int LEAST_ROWS = 700_000;
    /** Enough rows to pass ballast.min.bytes even in ORC or gzip. */
    private static final int SUITE_ROWS = 1_100_000;
    /** The plans that --targets chooses. */
    private static final String TARGETED = String.join("|", Plan.STOCK, Plan.BALLAST, Plan.FLOOR, Plan.MERGED,
        Plan.UNSORTED, Plan.SORTED, Plan.MULTI_INSERT);

    static Choices parse(String[] args) {
        Arguments arguments = Arguments.parse(args, 3_000_000, new Option(null, "quick", false, ""),
            new Option(null, "yarn", false, ""), new Option(null, "targets", false, ""),
            new Option(null, "spark", false, ""), new Option(null, "store", false, ""),
            Arguments.valued("rounds"), Arguments.valued("only"), Arguments.valued("plans"),
            Arguments.valued("url"), Arguments.valued("out"), Arguments.valued("suite"),
            Arguments.valued("lag"));
        CommandLine line = arguments.line();
        boolean quick = line.hasOption("quick");
        String suite = line.getOptionValue("suite", "").trim().toLowerCase(Locale.ROOT);
        String rounds = line.getOptionValue("rounds", quick ? "1" : suite.equals("unchanged") ? "12" : "3");
        if (!rounds.matches("[1-9]\\d?")) {
            throw new Refusal("--rounds takes a number from 1 to 99");
        }
        boolean special = line.hasOption("suite");
        if (special && (!suite.matches("account|etl|load|nights|unchanged") || line.hasOption("url")
            || line.hasOption("yarn"))) {
            throw new Refusal(
                "--suite takes account, etl, load, nights or unchanged, which run only in the sandbox");
        }
        Choices choices = new Choices(
            line.hasOption("rows") || !quick && !special ? arguments.rows() : special ? SUITE_ROWS
            : LEAST_ROWS,
            Integer.parseInt(rounds),
            pattern(line, "only", quick && !special ? "hot|buckets" : "(?!" + Workload.KEPT_BACK + ").*"),
            pattern(line, "plans", line.hasOption("targets") ? TARGETED : ".*"),
            line.getOptionValue("url"), line.hasOption("yarn"), line.hasOption("spark"), suite,
            lag(line, suite), Path.of(line.getOptionValue("out", Sandbox.ROOT + "/build/bench")));
        if (choices.spark && (special || choices.url != null || choices.yarn)) {
            throw new Refusal("--spark runs only beside the sandbox, and not with --suite");
        }
        if (line.hasOption("store") && (choices.spark || choices.url != null || choices.yarn)) {
            throw new Refusal("--store runs only with the sandbox, and not with --spark");
        }
        List<String> parts = !special ? Bench.PARTS : suite.equals("nights") ? Nights.PARTS
            : suite.equals("load") ? Loads.PARTS : suite.equals("account") ? Account.PARTS
            : (suite.equals("unchanged") ? Unchanged.ALL : EtlStatement.ALL).stream()
                .map(EtlStatement::name).toList();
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

    private static int lag(CommandLine line, String suite) {
        String millis = line.getOptionValue("lag", suite.equals("load") ? "20" : "0").trim();
        if (!millis.matches("\\d{1,3}") || line.hasOption("lag")
            && (line.hasOption("url") || line.hasOption("yarn"))) {
            throw new Refusal("--lag takes 0 to 999 milliseconds, and only in the sandbox");
        }
        return Integer.parseInt(millis);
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

    /** The settings that a session starts with. The history is off, so every run is a first load. */
    String setup() {
        return Clock.SETUP + "; set hive.exec.dynamic.partition.mode=nonstrict; set ballast.history=false"
            + (rows < LEAST_ROWS ? "; set ballast.min.bytes=" + 20L * rows : "");
    }
}
