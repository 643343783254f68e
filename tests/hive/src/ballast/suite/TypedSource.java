package ballast.suite;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A text table (id, m, and a column of each type) in three files, and a copy of it as ORC. Its values
 * are the awkward ones. m is -1 in most rows, and other keys are heavy only at one end of a file.
 */
record TypedSource(String text, String orc, List<Path> files) {
    static final int ROWS = 7200;

    /** A target's column, and what is selected into it. */
    record Column(String type, String value) {
    }

    private static final String[][] STORED = {
        {"bo boolean", "true", "false"},
        {"ti tinyint", "-128", "127", "0"},
        {"si smallint", "-32768", "300"},
        {"i int", "-2147483648", "70000", "1"},
        {"bi bigint", "4294967301", "-9223372036854775808", "7"},
        {"f float", "0.1", "-0.0", "NaN", "3.4E38"},
        {"d double", "0.1", "-0.0", "NaN", "1.0E300", "-Infinity"},
        {"de decimal(10,2)", "99999999.99", "-0.05", "1.50"},
        {"dl decimal(30,10)", "12345678901234567890.0123456789", "-0.4499999999", "9999.96"},
        {"s string", "", "naïve 日本 \uD83D\uDE00", " padded ", "x".repeat(300)},
        {"vc varchar(8)", "", "日本語のとても長い文字列", "a "},
        {"ch char(6)", "", "é", "too long for it"},
        {"bn binary", "", "AAEC/w==", "aGk="},
        {"dt date", "1582-10-04", "0001-01-01", "1969-12-31", "2024-02-29"},
        {"ts timestamp", "1969-12-31 23:59:59.999999999", "1500-06-01 00:00:00.5", "2024-03-10 02:30:00"},
        {"ar array<int>", "1,\\N,3", "", "5"},
        {"mp map<string,int>", "a:1,b:\\N", "", "z:2,a:3"},
        {"st struct<a:int,b:string>", "1,x", "\\N,\\N", "2,"}};

    /** Every stored column, then some that a vector holds otherwise than a row does, and constants. */
    static final List<Column> COLUMNS = columns(
        "int", "cast(bi as int)", "smallint", "cast(i as smallint)", "tinyint", "cast(si as tinyint)",
        "boolean", "cast(bi as boolean)", "float", "cast(d / 3 as float)", "decimal(5,1)", "dl",
        "decimal(10,2)", "de * 1.5", "varchar(3)", "s", "char(4)", "vc", "string", "concat(s, id)",
        "date", "to_date(ts)", "map<string,int>", "map(s, i)", "array<string>", "array(s, vc)",
        "struct<a:decimal(10,2),b:date>", "named_struct('a', de, 'b', dt)",
        "string", "'the same'", "int", "7", "decimal(4,1)", "2.55", "date", "date '1500-01-01'",
        "string", "null", "varchar(4)", "'constant'");

    /** Hive vectorizes no function that makes a nested value. */
    static final List<Column> VECTORIZED =
        COLUMNS.stream().filter(column -> !column.value().matches("(map|array|named_struct)\\(.*")).toList();
    private static final Map<Sandbox, TypedSource> SHARED = new HashMap<>();

    private static List<Column> columns(String... computed) {
        List<Column> all = new ArrayList<>();
        for (String[] stored : STORED) {
            all.add(new Column(stored[0].split(" ")[1], stored[0].split(" ")[0]));
        }
        for (int i = 0; i < computed.length; i += 2) {
            all.add(new Column(computed[i], computed[i + 1]));
        }
        return all;
    }

    static TypedSource shared(Sandbox sandbox) throws Exception {
        if (!SHARED.containsKey(sandbox)) {
            SHARED.put(sandbox, create(sandbox));
        }
        return SHARED.get(sandbox);
    }

    static TypedSource create(Sandbox sandbox) throws Exception {
        Path folder = Files.createTempDirectory(sandbox.home(), "typed");
        SplittableRandom random = new SplittableRandom(1);
        List<Path> files = new ArrayList<>();
        int each = ROWS / 3;
        for (int first = 0; first < ROWS; first += each) {
            files.add(Files.write(folder.resolve("data" + first), IntStream.range(first, first + each)
                .mapToObj(id -> id + "\t" + key(id % each, each) + values(random)).toList()));
        }
        TypedSource source = new TypedSource(HiveCase.newName(), HiveCase.newName(), files);
        String columns = " (id int, m int, " + List.of(STORED).stream().map(stored -> stored[0])
            .collect(Collectors.joining(", ")) + ") ";
        try (Session hive = sandbox.connect()) {
            hive.sql("set ballast.mode=off; set hive.stats.column.autogather=false;"
                + "set tez.grouping.min-size=100; set tez.grouping.max-size=100;"
                + "create external table " + source.text + columns
                + "row format delimited fields terminated by "
                + "'\\t' collection items terminated by ',' map keys terminated by ':' location 'file://"
                + folder + "'; create external table " + source.orc + columns + "stored as orc;"
                + "insert into " + source.orc + " select * from " + source.text);
        }
        return source;
    }

    private static String key(int row, int rows) {
        int edge = row < rows / 2 ? -2 : -3;
        return row % 97 == 0 ? "\\N" : row % 101 == 0 ? "" + (-5 - edge) : row % 4 == 0 ? "" + edge : "-1";
    }

    private static String values(SplittableRandom random) {
        StringBuilder line = new StringBuilder();
        for (String[] stored : STORED) {
            int choice = random.nextInt(stored.length);
            line.append('\t').append(choice == 0 ? "\\N" : stored[choice]);
        }
        return line.toString();
    }

    /** ", c0 int, c1 string" */
    static String declare(List<Column> columns) {
        return IntStream.range(0, columns.size()).mapToObj(i -> ", c" + i + " " + columns.get(i).type())
            .collect(Collectors.joining());
    }

    static String select(List<Column> columns) {
        return IntStream.range(0, columns.size()).mapToObj(i -> ", " + columns.get(i).value() + " c" + i)
            .collect(Collectors.joining());
    }
}
