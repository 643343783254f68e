package ballast.suite;

import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** The seeds of a random suite, and how a case is drawn until stock Hive gives it a yardstick. */
final class Seeds {
    static final int CASES = Integer.parseInt(System.getenv().getOrDefault("RANDOM_CASES", "30"));
    private static final int FIRST = Integer.parseInt(System.getenv().getOrDefault("RANDOM_FIRST", "1"));
    private static final int DRAWS = 6;

    private Seeds() {
    }

    /** A failed job's message holds its tasks' stack traces, of which the last cause tells most. */
    static String brief(Throwable failure) {
        String cause = String.valueOf(failure.getMessage()).replaceFirst("(?s).*Caused by: ", "");
        return StringUtils.abbreviate(cause.replaceAll("\\s+", " "), 300);
    }

    /**
     * Whether a reducer spent all its other attempts on the output that the fault deleted. In Tez's local
     * mode, one with a single input may fail before it hears that the input was made again. Such a case has
     * no result.
     */
    static boolean neverFetched(Throwable failure, int attempts) {
        if (StringUtils.countMatches(failure.getMessage(), "error in shuffle in Fetcher") < attempts - 1) {
            return false;
        }
        System.out.println("         no result: a reducer never fetched the new output");
        return true;
    }

    /** {@code coverage} is checked only in a run that is long enough to have every kind of case. */
    static Stream<DynamicTest> tests(IntFunction<Object> kind, ThrowingConsumer<Integer> run, String covered,
                                     Executable coverage) {
        Stream<DynamicTest> cases = IntStream.range(FIRST, FIRST + CASES).mapToObj(seed ->
            DynamicTest.dynamicTest("seed " + seed + ": " + kind.apply(seed), () -> run.accept(seed)));
        return CASES < RandomKind.TURN.size() ? cases
            : Stream.concat(cases, Stream.of(DynamicTest.dynamicTest(covered, coverage)));
    }

    /**
     * {@code compare} draws a case and runs it, and answers false if stock Hive fails or spoils it.
     * {@code latest} describes that case. Returns how many were drawn in vain.
     */
    static int draw(int seed, Callable<Boolean> compare, Supplier<Object> latest) {
        for (int draws = 0; draws < DRAWS; draws++) {
            try {
                if (compare.call()) {
                    return draws;
                }
            } catch (Exception | AssertionError e) {
                throw new AssertionError("seed " + seed + ", " + brief(e) + ". " + latest.get(), e);
            }
        }
        throw new AssertionError("seed " + seed + ": stock Hive fails or spoils all " + DRAWS
            + " draws. The last: " + latest.get());
    }
}
