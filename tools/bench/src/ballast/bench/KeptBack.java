package ballast.bench;

/** A table that nothing is profiled or tuned on. It shows whether the other workloads' gains carry over. */
final class KeptBack {
    private static final Columns COLUMNS = Columns.of(
        "parcel bigint = 7000000000 + id * 3 + int($r * 3)",
        "scanned timestamp = cast(from_unixtime(1709251200 + int($u * 42 * 86400)) as timestamp)",
        "delivered timestamp = if($r < 0.35, null, cast(from_unixtime(1709251200 + int($u * 42 * 86400)"
            + " + int($r * 400000)) as timestamp))",
        "promised date = date_add('2024-03-02', int($u * 42) + int($r * 5))",
        "tracking varchar(24) = concat('1Z', upper(substr(md5(string(id)), 1, 16)))",
        "status varchar(16) = elt(1 + int(pow($r, 2) * 6), 'in transit', 'delivered', 'sorted', 'collected',"
            + " 'held', 'returned')",
        "postcode varchar(10) = if($r < 0.02, null, lpad(string(int(pow($r, 2) * 60000)), 5, '0'))",
        "country char(2) = elt(1 + int(pow($r, 3) * 8), 'DE', 'FR', 'NL', 'PL', 'IT', 'ES', 'AT', 'SE')",
        "sender int = int(pow($r, 4) * 200000)", "depot smallint = int($r * 420)",
        "attempts tinyint = int(pow($r, 6) * 4)", "signed boolean = if($r < 0.35, null, $r < 0.6)",
        "kilograms decimal(7,3) = 0.05 + pow($r, 3) * 30", "charge decimal(10,2) = 3.9 + int($r * 40) / 2",
        "insured decimal(20,4) = if($r < 0.85, null, $r * 5000)",
        "latitude double = if($r < 0.1, null, round(41 + $r * 18, 5))",
        "longitude float = if($r < 0.1, null, round($r * 28 - 6, 3))",
        "remark string = if($r < 0.92, null, concat('left with the neighbour at no. ', int($r * 200)))");

    static final Source SOURCE = new Source(Format.TEXT, COLUMNS.and("carrier string = if($r < 0.01, null, "
        + "concat('carrier', int(pow($r, 2.5) * 7)))"));
    static final Target TARGET = new Target(Format.ORC, COLUMNS, "carrier string", "day date");
    static final String SELECT = "$c, carrier, to_date(scanned) as day from $s";

    private KeptBack() {
    }
}
