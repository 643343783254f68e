package ballast.suite;

import ballast.sandbox.Sandbox;
import ballast.suite.RandomKind.Plan;
import ballast.suite.RandomKind.Subject;
import ballast.suite.RandomSources.Form;
import ballast.suite.RandomSources.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** The statements of one random case. In all of them, $t is the target (id, v, keys...). */
final class RandomDraw {
    /** What may differ between two right runs of an insert. */
    enum Varies {
        NOTHING,
        /** The column v. */
        VALUE,
        /** The partition of each row. */
        KEY,
        /** Which of the odd ids are there. */
        ODD_IDS,
        /** Which rows there are, but not how many. */
        CHOICE,
        /** Which rows each partition shows, but not how many. */
        CHOICE_IN_PARTITION
    }

    enum Storage { EXTERNAL, INSERT_ONLY, FULL_ACID }

    /** It gives id, v and m from $s. No id comes twice, and the rows are {@code count} if that is not 0. */
    record Query(String sql, Varies varies, int count) {
    }

    static final String SORT_BY_DEFAULT = "reset hive.optimize.sort.dynamic.partition"
        + (Sandbox.isHive3() ? "" : ".threshold");

    private static final String ALL = "select id, v, m from $s";
    private static final int N = RandomSources.ROWS;
    /** The last is a window. */
    private static final List<Query> REPEATABLE = List.of(exact(ALL, N),
        exact(ALL + " where id % 8 > 0 and (m is null or m <> -9)", N - N / 8),
        exact(ALL + " union all select -id - 1, v, m from $s where id < 200", N + 200),
        exact("select id, name v, s.m from $s s left join names on s.id % 5 = names.n", N),
        exact("select id * 2 + place id, word v, m from $s lateral view posexplode(split(v, ' ')) w "
            + "as place, word", 2 * N),
        exact("select id, max(v) v, m from $s group by id, m", N),
        exact("select id, string(rank() over (partition by m order by id)) v, m from $s", N));

    final RandomKind kind;
    final boolean rerun;
    /** Whether the feeders that run again see their rows in reverse. */
    final boolean reversed;
    final Storage storage;
    final int buckets;
    final String format;
    final Query query;
    /** Runs once, before the rest. */
    final String settings;
    final String ddl;
    final List<String> inserts = new ArrayList<>();
    /** That of the last insert. */
    Source source;

    private final SplittableRandom random;
    private final RandomSources sources;
    private final StringBuilder lies = new StringBuilder();
    private final Plan plan;

    RandomDraw(RandomKind kind, SplittableRandom random, RandomSources sources) throws Exception {
        this.kind = kind;
        this.random = random;
        this.sources = sources;
        plan = kind.plan() != Plan.ANY ? kind.plan()
            : any(Plan.SORTED, Plan.SORTED, Plan.MAP_ONLY, Plan.BUCKET_LOCKED, Plan.DISTRIBUTED);
        rerun = kind.subject().rerun;
        reversed = rerun && random.nextInt(3) > 0;
        storage = storage();
        buckets = buckets();
        format = format();
        query = query();
        boolean mixed = is(Subject.MIXED);
        // Hive 4 plans a random key without a shuffle only if no cast hides how few its values are.
        String[] type = mixed ? any(KeysTest.TYPES)
            : new String[] {is(Subject.RANDOM_KEY) ? "int" : any("int", "string"), "m"};
        boolean fixed = mixed && random.nextInt(4) == 0;
        boolean second = mixed && random.nextInt(4) == 0;
        String key = "cast(" + type[1] + " as " + type[0] + ")";
        String table = table((fixed ? "zone string, " : "") + "k " + type[0] + (second ? ", odd int" : ""))
            + (mixed && !fixed && !second && random.nextInt(3) == 0 ? oldPartition(key) : "");
        boolean loadedBefore = query.varies() == Varies.KEY;
        String mode = kind.subject().later ? "into" : loadedBefore ? "overwrite" : any("into", "overwrite");
        for (int skew : skews()) {
            source = source(skew);
            inserts.add("insert " + mode
                + " table $t partition (" + (fixed ? "zone='a/b', " : "") + "k" + (second ? ", odd" : "")
                + ") select id" + (inserts.isEmpty() ? "" : " + " + inserts.size() * N + " id") + ", v, "
                + key + " k" + (second ? ", id % 2 odd" : "") + " from ("
                + query.sql().replace("$s", source.name()) + ") q" + ending(second));
        }
        // An earlier load is the only evidence that there is for a key that cannot be computed.
        ddl = table + (loadedBefore ? "; " + inserts.get(0) : "");
        settings = lies + settings();
    }

    @SafeVarargs
    private <T> T any(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private boolean is(Subject subject) {
        return kind.subject() == subject;
    }

    private static Query exact(String sql, int count) {
        return new Query(sql, Varies.NOTHING, count);
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, new Random(random.nextLong()));
        return copy;
    }

    private Query query() {
        return switch (kind.subject()) {
            case MIXED -> REPEATABLE.get(random.nextInt(REPEATABLE.size()));
            case REPEATABLE -> REPEATABLE.get(random.nextInt(REPEATABLE.size() - 1));
            case RANDOM_KEY -> withKey(any("case when rand() < 0.8 then -1 else -2 end",
                "case when rand() < 0.5 then -1 when id % 3 = 0 then -2 else -3 end"));
            case UDF_KEY -> withKey(any("-die(id)", "-thrown(id)", "if(die(id) > 1, -1, -2)",
                "if(thrown(id) > 1, m, -2)", "-cast(rand() * 4 as int)"));
            case UDF_VALUE -> new Query("select id, " + any("string(stamp(id))", "stamped(v, id)")
                + " v, m from $s", Varies.VALUE, N);
            case FILTER -> new Query(ALL + " where id % 2 = 0 or "
                + any("rand() < 0.5", "die(id) > 2", "thrown(id) > 2"), Varies.ODD_IDS, 0);
            case WINDOW -> any(REPEATABLE.get(REPEATABLE.size() - 1),
                new Query("select id, string(row_number() over (partition by id % 9 order by m)) v, m "
                    + "from $s", Varies.VALUE, N));
            case DEDUPE -> new Query("select id, v, m from (select cast(id / 2 as int) id, v, m, "
                + "row_number() over (partition by cast(id / 2 as int) order by length(v)) place from $s) w "
                + "where place = 1", Varies.CHOICE, N / 2);
            case LIMIT -> any(new Query(ALL + " limit 1500", Varies.CHOICE, 1500),
                exact(ALL + " order by id limit 1500", 1500));
            case HEADER -> new Query(ALL, Varies.CHOICE_IN_PARTITION, 0);
            default -> exact(ALL, 0);
        };
    }

    private static Query withKey(String key) {
        return new Query("select id, v, " + key + " m from $s", Varies.KEY, N);
    }

    private Storage storage() {
        return switch (kind.subject()) {
            case MIXED, REPEATABLE -> any(Storage.EXTERNAL, Storage.EXTERNAL, Storage.INSERT_ONLY,
                Storage.FULL_ACID);
            case LATER_ACID -> Storage.FULL_ACID;
            case LATER_INSERT_ONLY -> Storage.INSERT_ONLY;
            case HEADER, LATER_EXTERNAL -> Storage.EXTERNAL;
            default -> any(Storage.EXTERNAL, Storage.EXTERNAL, Storage.EXTERNAL, Storage.INSERT_ONLY);
        };
    }

    private int buckets() {
        if (plan == Plan.BUCKET_LOCKED || plan == Plan.SORTED_BUCKETS) {
            return is(Subject.MIXED) ? any(1, 2, 3) : any(2, 3);
        }
        return plan != Plan.MAP_ONLY && (is(Subject.MIXED) || is(Subject.REPEATABLE)) ? any(0, 0, 0, 1, 2, 3)
            : 0;
    }

    private String format() {
        if (is(Subject.HEADER)) {
            return "textfile";
        }
        if (storage == Storage.FULL_ACID || is(Subject.LATER_EXTERNAL) && buckets == 0) {
            return "orc";
        }
        return is(Subject.ORDERED) ? any("orc", "orc", "parquet") : any("orc", "parquet", "textfile");
    }

    private String table(String keys) {
        String order = storage == Storage.FULL_ACID || kind.subject().later ? ""
            : any("", "sorted by (id)", "sorted by (id desc)");
        String properties = switch (storage) {
            case EXTERNAL -> is(Subject.HEADER) ? "'skip.header.line.count'='" + any(1, 2) + "'" : "";
            case INSERT_ONLY -> "'transactional'='true', 'transactional_properties'='insert_only'";
            case FULL_ACID -> "'transactional'='true', 'transactional_properties'='default'";
        };
        // Hive 3 concatenates only a managed table, which there need not be transactional.
        boolean external = storage == Storage.EXTERNAL && !(kind.subject().later && Sandbox.isHive3());
        return "create " + (external ? "external " : "") + "table $t (id int, v string) partitioned by ("
            + keys + ") " + (buckets == 0 ? "" : "clustered by (id) " + order + " into " + buckets
            + " buckets ") + "stored as " + format
            + (properties.isEmpty() ? "" : " tblproperties (" + properties + ")");
    }

    private String oldPartition(String key) throws Exception {
        String value = sources.value("select " + key + " from (select " + any(-1, -3) + " m) one");
        return "; insert into $t values (-9999, 'old', '" + value + "'); alter table $t partition (k='"
            + value + "')" + lie();
    }

    private String lie() {
        return " update statistics set ('numRows'='" + any(0, 1, 50, N, 100_000) + "')";
    }

    /** One for each load. */
    private List<Integer> skews() {
        int all = RandomSources.SKEWS.size();
        if (kind.subject().later) {
            return shuffled(List.of(0, 1, all - 1));
        }
        return List.of(is(Subject.MIXED) ? random.nextInt(all) : any(0, 1));
    }

    private Source source(int skew) throws Exception {
        // Hive 4 leaves the sorted shuffle out only where statistics show few keys.
        Form form = plan == Plan.MAP_ONLY || plan == Plan.BUCKET_LOCKED ? Form.ANALYZED : Form.TEXT;
        if (is(Subject.ORDERED)) {
            return sources.events(form);
        }
        if (is(Subject.MIXED) && (form == Form.TEXT || random.nextInt(3) == 0)) {
            form = any(Form.TEXT, Form.ORC, Form.PARTITIONED);
        }
        Source chosen = sources.skewed(skew, form);
        String alter = "alter table " + chosen.name();
        if (form == Form.ORC) {
            lies.append(alter + lie() + "; " + alter + " update statistics for column m set ('numDVs'='"
                + any(1, 4, 40) + "', 'numNulls'='" + any(0, N - 10) + "'); ");
        } else if (form == Form.PARTITIONED) {
            lies.append(alter + " partition (m='-1')" + lie() + "; ");
        }
        return chosen;
    }

    private String ending(boolean secondKey) {
        if (plan == Plan.DISTRIBUTED) {
            return any(" distribute by k", " distribute by k", " cluster by k") + (secondKey ? ", odd" : "");
        }
        return is(Subject.MIXED) ? any("", "", "", "", "", "", " distribute by k", " order by id") : "";
    }

    /** Sets all that any case sets, so that none depends on the one before. */
    private String settings() {
        boolean mixed = is(Subject.MIXED);
        boolean sorted = plan == Plan.SORTED || plan == Plan.LANES || plan == Plan.SORTED_BUCKETS;
        // Each file has a mapper of its own, or one mapper has them all.
        int group = plan == Plan.MAP_ONLY || random.nextInt(4) > 0 ? 100 : 50_000_000;
        // Ballast counts the mappers by that size, and hundreds would have too little each for a lane.
        group = plan == Plan.LANES ? Math.max(group, 6000) : group;
        // Hive 3's vectorized sorted shuffle cannot write buckets.
        boolean vectorized = random.nextBoolean() && !(Sandbox.isHive3() && sorted && buckets > 0);
        return "set ballast.moves.off=; set hive.exec.reducers.max=" + (plan == Plan.LANES ? 4 : 1009)
            + "; set hive.exec.reducers.bytes.per.reducer=" + (plan == Plan.LANES ? 100 : 256_000_000)
            + "; set ballast.reducers=" + (plan == Plan.LANES ? "" : mixed ? any(2, 3, 3, 4) : any(4, 4, 5))
            + "; set ballast.sample.bytes=" + (mixed ? any("", "", "", "0") : "")
            + "; set ballast.file.cost.bytes=" + (plan == Plan.MAP_ONLY ? "1MB" : "16")
            + "; set tez.grouping.min-size=" + group + "; set tez.grouping.max-size=" + group
            + "; set hive.vectorized.execution.enabled=" + vectorized
            + "; set hive.auto.convert.join=" + random.nextBoolean()
            + "; set hive.stats.column.autogather=" + (random.nextInt(5) < 2) + "; "
            // Ballast leaves the shape alone in a session that makes this setting.
            + (sorted ? Sandbox.sortAlways() : SORT_BY_DEFAULT);
    }

    @Override
    public String toString() {
        return settings + "; " + ddl + "; " + String.join("; ", inserts) + ";"
            + (rerun ? " -- feeders run twice" + (reversed ? ", in reverse the second time" : "") : "");
    }
}
