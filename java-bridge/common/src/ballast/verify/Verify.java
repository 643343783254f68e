package ballast.verify;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The main class behind {@code ballast verify}. Its arguments are the JDBC URL, the names of all moves with
 * commas between, and "text" or "json".
 */
final class Verify {
    /** 80% of the rows are in one of 41 partitions, and NULL is one of the others. v has backslashes. */
    private static final String SOURCE = "select id, concat(repeat(chr(92), 2), md5(string(id))) v, "
        + "cast(id / 7 as decimal(9,2)) d, "
        + "if(id % 5 > 0, 'hot', if(id % 200 = 0, null, concat('k/', id % 200))) k "
        + "from (select posexplode(split(space(11999), ' ')) as (id, blank)) numbers";
    /** Settings that help, as by giving a small source several mappers. A server may refuse any of them. */
    private static final String[] WISHES = {"hive.exec.dynamic.partition.mode=nonstrict",
        "tez.grouping.min-size=150000", "tez.grouping.max-size=200000",
            "hive.query.results.cache.enabled=false",
        "mapreduce.input.fileinputformat.split.maxsize=200000", "hive.merge.tezfiles=false"};
    private static final String[] NEEDS =
        {"ballast.min.bytes=0", "ballast.file.cost.bytes=0", "ballast.slots=8", "ballast.split=off",
            "ballast.history=false"};

    private final String url;
    private final String database = "ballast_verify_" + System.currentTimeMillis();
    private final ObjectNode json = new ObjectMapper().createObjectNode().put("version", 1);
    private final Set<String> unsafe = new TreeSet<>();
    private int safe;

    private Verify(String url) {
        this.url = url;
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        PrintStream out = System.out;
        System.setOut(System.err); // keep the driver's own log out of the result
        Verify verify = new Verify(args[0]);
        try (Client hive = new Client(args[0])) {
            verify.run(hive, args[1].split(","), args[2].equals("json") ? System.err : out);
        } catch (SQLException e) {
            System.err.println("ballast verify: " + Client.brief(e));
            System.exit(1);
        }
        out.println(args[2].equals("json") ? verify.json : verify.conclude());
        System.exit(verify.unsafe.isEmpty() && verify.safe > 0 ? 0 : 1);
    }

    private void run(Client hive, String[] moves, PrintStream out)
        throws SQLException, ReflectiveOperationException {
        json.put("hive", hive.rows("select version()").get(0).split(" ")[0]);
        hive.rows("set ballast.mode=off");
        hive.rows("create database " + database);
        out.println("Hive " + json.get("hive").asText() + ", in the new database " + database);
        try {
            // Hive 3 has no CREATE EXTERNAL TABLE AS.
            hive.rows("create external table " + database + ".source (id int, v string, d decimal(9,2), "
                + "k string) stored as textfile tblproperties ('external.table.purge'='true')");
            hive.rows("insert into " + database + ".source " + SOURCE);
            hive.rows("analyze table " + database + ".source compute statistics for columns");
            for (Trial trial : Trial.ALL) {
                String move = trial.moves.get(0);
                String[] verdict = compare(trial, moves);
                json.withArray("trials").addObject().put("move", move).put("table", trial.table)
                    .put("verdict", verdict[0]).put("reason", verdict[1]);
                out.println(String.format("%-11s %-23s %-9s %s", move, trial.table, verdict[0], verdict[1])
                    .trim());
                safe += verdict[0].equals(Comparison.SAFE) ? 1 : 0;
                if (verdict[0].equals(Comparison.UNSAFE)) {
                    unsafe.add(move);
                }
            }
        } finally {
            hive.rows("drop database " + database + " cascade");
        }
    }

    /** Runs one trial in a session of its own, so that none of its settings reaches the next. */
    private String[] compare(Trial trial, String[] moves) throws SQLException, ReflectiveOperationException {
        try (Client hive = new Client(url)) {
            hive.rows("use " + database);
            for (String setting : NEEDS) {
                hive.rows("set " + setting);
            }
            Stream.of(WISHES, trial.settings).flatMap(Stream::of)
                .forEach(setting -> hive.attempt("set " + setting));
            return new Comparison(hive, trial, Trial.ALL.indexOf(trial)).run(
                Stream.of(moves).filter(move -> !trial.moves.contains(move))
                    .collect(Collectors.joining(",")));
        }
    }

    private String conclude() {
        return !unsafe.isEmpty() ? "Put ballast.moves.off=" + String.join(",", unsafe) + " in hive-site.xml."
            : safe > 0 ? "Every move that Ballast made here left the table as stock Hive writes it."
            : "No move was made, so nothing is proved.";
    }
}
