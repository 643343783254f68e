package ballast.bench;

import java.util.stream.IntStream;

/** The columns of the workloads, with their values. {@link Source} explains the draws. */
final class Rows {
    static final String TODAY = "2024-01-08";
    static final String ADVERTISER = "if($u < 0.9, 'acme', concat('advertiser', int($v * 60)))";

    /** About 100 bytes, most of which no dictionary helps. */
    static final Columns PAYLOAD = Columns.of("id bigint = id",
        "payload string = substr(base64(unhex(sha2(string(id), 512))), 1, 86)");

    static final Columns WIDE = PAYLOAD.and("i1 int = id % 2", "i2 int = id % 24", "i3 int = id % 365",
        "i4 int = int(id / 1000)", "i5 int = int($v * 100)", "i6 int = int($v * 1e4) % 100",
        "i7 int = int($v * 1e6)", "i8 int = int($v * 1e9) % 1000", "s1 string = concat('os', id % 5)",
        "s2 string = concat('country', int($v * 50))", "s3 string = concat('page', int($v * 1e6) % 1000)",
        "s4 string = concat('u', id % 100000)", "d1 double = round($v * 100, 2)", "d2 double = id % 1000 / 8",
        "d3 double = round($u, 4)", "d4 double = $v");

    /** Times are milliseconds. They fall into 200 periods of 10^9, of which the first has 5%. */
    static final Columns TRIPLES = Columns.of(
        "created bigint = (1500 + floor(200 * pow($u, 1.77))) * 1000000000 + floor($v * 1e9)",
        "modified bigint = 1700000000000 + floor($r * 1e10)", "subject string = concat('s', int($r * 5e6))",
        "subject_type string = " + skewed("type", 300), "predicate string = " + skewed("p", 3000),
        "object string = " + skewed("o", 8_000_000), "object_type string = " + skewed("class", 2000),
        "origin string = " + skewed("feed", 40));

    static final Columns NARROW = Columns.of("id bigint = id", "i1 int = int($r * 2)",
        "i2 int = int($r * 24)", "i3 int = int($r * 100)", "i4 int = int($r * 1000)",
        "i5 int = int($r * 1e4)", "i6 int = int($r * 1e5)", "i7 int = int($r * 1e6)",
        "i8 int = int($r * 1e9)", "s1 string = " + even("os", 30), "s2 string = " + even("country", 300),
        "s3 string = " + even("city", 3000), "s4 string = " + even("page", 27_000),
        "d1 double = round($r * 100, 2)", "d2 double = int($r * 1000) / 8", "d3 double = round($r, 4)",
        "d4 double = $r");

    /** The columns of {@link #NARROW} again and again. With a key, they are 200. */
    static final Columns MANY = new Columns(IntStream.range(0, 199).mapToObj(Rows::repeated).toList());

    private Rows() {
    }

    private static String even(String prefix, int values) {
        return "concat('" + prefix + "', int($r * " + values + "))";
    }

    /** An eighth of the values have half of the rows. */
    private static String skewed(String prefix, int values) {
        return "concat('" + prefix + "', int(pow($r, 3) * " + values + "))";
    }

    private static Columns.Column repeated(int place) {
        int others = NARROW.all().size() - 1;
        Columns.Column like = NARROW.all().get(place == 0 ? 0 : 1 + (place - 1) % others);
        return new Columns.Column(like.name() + "_" + place, like.type(), like.value());
    }
}
