package ballast.suite;

import java.util.List;

/** What a random case is about, and the plan that it asks of stock Hive. The kinds take turns by seed. */
record RandomKind(Subject subject, Plan plan) {
    enum Subject {
        /** Any layout, key type, skew and shape, with wrong statistics. */
        MIXED(false, false),
        /** Rows that come in order and compress well. */
        ORDERED(false, false),
        HEADER(false, false),
        REPEATABLE(true, false),
        RANDOM_KEY(true, false),
        UDF_KEY(true, false),
        UDF_VALUE(true, false),
        FILTER(true, false),
        WINDOW(true, false),
        DEDUPE(true, false),
        LIMIT(true, false),
        LATER_ACID(false, true),
        LATER_INSERT_ONLY(false, true),
        LATER_EXTERNAL(false, true);

        /** Whether its feeders run twice. */
        final boolean rerun;
        /** Whether it makes several loads, which other statements follow. */
        final boolean later;

        Subject(boolean rerun, boolean later) {
            this.rerun = rerun;
            this.later = later;
        }
    }

    /** LANES is the sorted shuffle with no fixed count of reducers, which would rule lanes out. */
    enum Plan { SORTED, LANES, SORTED_BUCKETS, MAP_ONLY, BUCKET_LOCKED, DISTRIBUTED, ANY }

    static final List<RandomKind> TURN = List.of(
        new RandomKind(Subject.RANDOM_KEY, Plan.MAP_ONLY),
        new RandomKind(Subject.UDF_VALUE, Plan.SORTED),
        new RandomKind(Subject.LATER_ACID, Plan.SORTED),
        new RandomKind(Subject.ORDERED, Plan.SORTED),
        new RandomKind(Subject.MIXED, Plan.SORTED),
        new RandomKind(Subject.HEADER, Plan.SORTED),
        new RandomKind(Subject.FILTER, Plan.ANY),
        new RandomKind(Subject.MIXED, Plan.MAP_ONLY),
        new RandomKind(Subject.LATER_EXTERNAL, Plan.SORTED),
        new RandomKind(Subject.WINDOW, Plan.ANY),
        new RandomKind(Subject.MIXED, Plan.DISTRIBUTED),
        new RandomKind(Subject.UDF_KEY, Plan.ANY),
        new RandomKind(Subject.MIXED, Plan.SORTED),
        new RandomKind(Subject.LATER_ACID, Plan.SORTED_BUCKETS),
        new RandomKind(Subject.LIMIT, Plan.ANY),
        new RandomKind(Subject.MIXED, Plan.BUCKET_LOCKED),
        new RandomKind(Subject.ORDERED, Plan.ANY),
        new RandomKind(Subject.LATER_INSERT_ONLY, Plan.ANY),
        new RandomKind(Subject.DEDUPE, Plan.ANY),
        new RandomKind(Subject.REPEATABLE, Plan.MAP_ONLY),
        new RandomKind(Subject.REPEATABLE, Plan.SORTED),
        new RandomKind(Subject.LATER_EXTERNAL, Plan.SORTED_BUCKETS),
        new RandomKind(Subject.UDF_VALUE, Plan.ANY),
        new RandomKind(Subject.MIXED, Plan.ANY),
        new RandomKind(Subject.UDF_VALUE, Plan.LANES),
        new RandomKind(Subject.LATER_ACID, Plan.LANES),
        new RandomKind(Subject.LATER_INSERT_ONLY, Plan.LANES),
        new RandomKind(Subject.LATER_EXTERNAL, Plan.LANES),
        new RandomKind(Subject.ORDERED, Plan.LANES),
        new RandomKind(Subject.DEDUPE, Plan.LANES));

    static RandomKind of(int seed) {
        return TURN.get(Math.floorMod(seed - 1, TURN.size()));
    }

    @Override
    public String toString() {
        return (subject + ", " + plan + " plan").toLowerCase().replace('_', ' ');
    }
}
