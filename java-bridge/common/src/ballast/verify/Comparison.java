package ballast.verify;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Runs one trial into two tables of the same definition, with Ballast off and on, and compares them. */
final class Comparison {
    static final String SAFE = "safe";
    static final String UNSAFE = "unsafe";
    static final String NOT_MADE = "not made";
    static final String NOT_TRIED = "not tried";

    /** A row of the table of candidates that Ballast adds to EXPLAIN: moves, seconds, files and verdict. */
    private static final Pattern CANDIDATE = Pattern.compile("(.+?) +[-\\d.]+ +[-\\d.,kM]+  (.*)");

    private final Client hive;
    private final Trial trial;
    private final String off;
    private final String on;

    Comparison(Client hive, Trial trial, int number) {
        this.hive = hive;
        this.trial = trial;
        off = "off" + number;
        on = "on" + number;
    }

    /** Returns the verdict and its reason. {@code others} are the moves to turn off. */
    String[] run(String others) throws ReflectiveOperationException {
        int affected;
        try {
            hive.rows("set ballast.mode=off");
            hive.rows(trial.ddl.replace("$t", off));
            hive.rows(trial.ddl.replace("$t", on));
            hive.lines(trial.insert.replace("$t", off));
            affected = hive.affected;
            hive.rows("set ballast.moves.off=" + others);
            hive.rows("set ballast.mode=apply");
            String refusal = findRefusal(hive.lines("explain " + trial.insert.replace("$t", on)));
            if (refusal != null) {
                return new String[] {NOT_MADE, refusal};
            }
        } catch (SQLException e) {
            return new String[] {NOT_TRIED, Client.brief(e)};
        }
        try {
            List<String> lines = hive.lines(trial.insert.replace("$t", on));
            hive.rows("set ballast.mode=off");
            String unchanged = lines.stream().filter(line -> line.matches(".*(left|changed nothing|error).*"))
                .findFirst().orElse(null);
            return unchanged != null ? new String[] {NOT_MADE, unchanged} : compare(affected);
        } catch (SQLException e) {
            return new String[] {UNSAFE, "it fails where stock Hive does not: " + Client.brief(e)};
        }
    }

    /** Why Ballast would not make the trial's move, going by its lines for EXPLAIN. Null if it would. */
    private String findRefusal(List<String> lines) {
        String refusal = lines.isEmpty()
            ? "Ballast did not answer. Is it installed, and is operation logging on?"
            : lines.stream().anyMatch(line -> CANDIDATE.matcher(line).matches())
            ? "it does not apply to the plan that this Hive makes" : lines.get(lines.size() - 1);
        if (lines.toString().contains("would run as a multi-insert")) { // a split plan prints no candidates
            return null;
        }
        boolean found = false;
        for (String line : lines) {
            Matcher row = CANDIDATE.matcher(line);
            if (!found && row.matches() && Arrays.asList(row.group(1).split(", "))
                .contains(trial.moves.get(0))) {
                found = true;
                refusal = row.group(2).equals("chosen") ? null : StringUtils.removeStart(row.group(2),
                    "refused: ");
            }
        }
        return refusal;
    }

    private String[] compare(int affected) throws SQLException {
        String difference = differ(affected);
        difference = difference == null ? differLater() : difference;
        return difference == null ? new String[] {SAFE, ""} : new String[] {UNSAFE, difference};
    }

    /**
     * Runs the trial's later statements on both tables, and returns the first difference, or null. If stock
     * Hive fails a statement, that proves nothing. It is still run on both tables, since it may have loaded
     * its rows before it failed.
     */
    private String differLater() throws SQLException {
        if (hive.rows("select version()").get(0).startsWith("3.")) {
            // On Hive 3, a vectorized DELETE or UPDATE fails on a table that was made transactional.
            hive.attempt("set hive.vectorized.execution.enabled=false");
        }
        for (String statement : trial.later()) {
            boolean works = hive.attempt(statement.replace("$t", off)) == null;
            if (works) {
                hive.rows(statement.replace("$t", on));
            } else {
                hive.attempt(statement.replace("$t", on));
            }
            if (!rows(off).equals(rows(on))) {
                return works ? "the rows differ after: " + statement : null;
            }
        }
        return null;
    }

    private String differ(int affected) throws SQLException {
        return !rows(off).equals(rows(on)) ? "the rows differ"
            : !files(off).equals(files(on)) ? "the names of the files differ"
            : trial.isSorted() && !order(off).equals(order(on)) ? "the order of rows in a bucket differs"
            : !statistics(off).equals(statistics(on)) ? "the statistics differ"
            : hive.affected != affected ? "the count of rows affected differs" : null;
    }

    private List<String> rows(String table) throws SQLException {
        return hive.rows("select k, count(id), sum(hash(id, v, d)) from " + table + " group by k order by k");
    }

    /**
     * What must agree about the files. With buckets, that is each file's name and its rows. Without, it is
     * only the form of the names, with their numbers left out.
     */
    private List<String> files(String table) throws SQLException {
        String name = "regexp_extract(input__file__name, '[^/]*$', 0)";
        return hive.rows(trial.hasBuckets()
            ? "select k, f, sum(id) from (select k, id, substr(" + name + ", 1, 12) f from " + table
                + ") t group by k, f order by k, f"
            : "select distinct regexp_replace(regexp_replace(" + name + ", '_copy_[0-9]+', ''), '[0-9]+', "
                + "'#') f from " + table + " order by f");
    }

    /** The hot partition's rows, file by file. The sort is stable, so each file's rows keep their order. */
    private List<String> order(String table) throws SQLException {
        return hive.rows("select regexp_extract(input__file__name, '[^/]*$', 0), id from " + table
            + " where k = 'hot'").stream().sorted(Comparator.comparing(row -> row.replaceAll("\\s.*", "")))
            .collect(Collectors.toList());
    }

    /**
     * The hot partition's numRows, from which Hive answers count(*), and its column statistics if Ballast
     * gathered those.
     */
    private List<String> statistics(String table) throws SQLException {
        String describe = "describe formatted " + table + " partition (k='hot') ";
        List<String> lines =
            hive.rows(describe).stream().filter(line -> line.contains("numRows"))
                .collect(Collectors.toList());
        if (trial.moves.contains("statistics")) {
            for (String column : Arrays.asList("id", "v", "d")) {
                lines.addAll(hive.rows(describe + column));
            }
        }
        return lines;
    }
}
