package ballast.bench;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where one statement's time went, in seconds, from the log that any HiveServer2 sends its client. */
record Clock(List<String> log) {
    /** The settings that make Hive and Ballast log these times. */
    static final String SETUP =
        "set hive.tez.exec.print.summary=true; set hive.server2.in.place.progress=false";

    private static final String SECONDS = " +([\\d.]+)s";
    private static final String HOOK = "Ballast: its hooks took ([\\d.]+) ms";
    private static final Pattern REDUCER = Pattern.compile("Reducer \\d+: [^/]*/(\\d+)");

    private double[] all(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return log.stream().map(pattern::matcher).filter(Matcher::find)
            .mapToDouble(found -> Double.parseDouble(found.group(1).replace(",", ""))).toArray();
    }

    double sum(String regex) {
        return Arrays.stream(all(regex)).sum();
    }

    private double first(String regex) {
        return Arrays.stream(all(regex)).findFirst().orElseThrow(() -> new Refusal(
            "the server's log does not time this statement: it needs Tez, and operation logging turned on"));
    }

    boolean sawBallast() {
        return all(HOOK).length > 0;
    }

    double hook() {
        return sum(HOOK) / 1e3;
    }

    /** The time of all Tez jobs, each from its submission to its end. */
    double job() {
        return sum("(?:Submit Plan|Start DAG|Run DAG)" + SECONDS);
    }

    /** All that follows the job: committing and moving files, registering partitions, and statistics. */
    double loading() {
        return first("Completed executing command.*Time taken: ([\\d.]+)") - job()
            - first("Prepare Plan" + SECONDS) - sum("Get Query Coordinator \\(AM\\)" + SECONDS);
    }

    /** The tasks' CPU time, from Tez's summary. */
    double taskCpu() {
        return sum("^\\S+ +: +(?:Map|Reducer|File Merge) ?\\d* +[\\d.]+ +([\\d,]+) ") / 1e3;
    }

    /** The most tasks that a reducer stage ended with; 0 if there is none. */
    int reducers() {
        return log.stream().filter(line -> REDUCER.matcher(line).find()).reduce((earlier, later) -> later)
            .stream().flatMap(line -> REDUCER.matcher(line).results())
            .mapToInt(found -> Integer.parseInt(found.group(1))).max().orElse(0);
    }
}
