package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ballast.task.LanePolicy;
import ballast.task.Lanes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which partitions a gate gives a lane, and how its attempts agree. */
class LaneChoicesTest {
    private static final int BATCH = 1000;

    @TempDir
    Path folder;
    private final LanePolicy policy = new LanePolicy();

    LaneChoicesTest() {
        policy.expected = new String[0][];
        policy.leastShare = 0.1;
        policy.leastBytes = 1500;
        policy.tellingRows = 64;
        policy.fewRuns = 4;
        policy.deviations = 2;
    }

    private Lanes attempt(int most) throws IOException {
        return new Lanes(policy, most, FileSystem.getLocal(new Configuration()).getRaw(),
            new org.apache.hadoop.fs.Path(folder.toUri()));
    }

    /** Returns the keys whose lanes opened. A row counts as one byte. */
    private static Set<String> feed(Lanes lanes, int rows, int batch, IntFunction<String> key) {
        Set<String> laned = new TreeSet<>();
        for (int first = 0; first < rows; first += batch) {
            List<String> keys = IntStream.range(first, first + batch).mapToObj(key).toList();
            Lanes.Way[] ways = keys.stream().map(value -> lanes.find(List.of(value)))
                .toArray(Lanes.Way[]::new);
            lanes.decide(ways, batch);
            IntStream.range(0, batch).filter(row -> ways[row].isTried() && lanes.earns(ways[row], 1))
                .mapToObj(keys::get).forEach(laned::add);
        }
        return laned;
    }

    @Test
    void onlyHeavyKeysGetLanes() throws IOException {
        assertEquals(Set.of("hot", "warm"), feed(attempt(8), 9000, BATCH,
            i -> i % 10 < 6 ? "hot" : i % 10 < 8 ? "warm" : "k" + i / 10 % 40));
    }

    @Test
    void aSourceInOrderIsFollowedUntilARunIsTooShortForAFile() throws IOException {
        assertEquals(Set.of("a", "b"), feed(attempt(8), 20_000, BATCH,
            i -> i < 2990 ? "a" : i < 5995 ? "b" : i < 7000 ? "short" : "c"));
    }

    @Test
    void rowsThatComeSinglyGiveOneGuess() throws IOException {
        policy.leastBytes = 0;
        assertEquals(Set.of("k0"), feed(attempt(8), 100, 1, i -> "k" + i % 9));
    }

    @Test
    void anExpectedKeyNeedsNoShareButEnoughRows() throws IOException {
        policy.expected = new String[][] {{"k7"}};
        assertEquals(Set.of(), feed(attempt(8), 74_000, BATCH, i -> "k" + i % 50));
        assertEquals(Set.of("k7"), feed(attempt(8), 75_000, BATCH, i -> "k" + i % 50));
    }

    @Test
    void aLaterAttemptHasTheLanesOfTheFirstAndNoOthers() throws IOException {
        Lanes first = attempt(1);
        assertEquals(Set.of("é"), feed(first, 4000, BATCH, i -> i < 2000 ? "é" : "b"));
        first.publish();
        Lanes second = attempt(8);
        assertEquals(Set.of("é"), feed(second, 2000, BATCH, i -> i < 1999 ? "b" : "é"));
        second.publish();
    }

    @Test
    void ofTwoAttemptsAtOnceThatDisagreeTheFirstStandsForGood() throws IOException {
        Lanes none = attempt(8);
        Lanes some = attempt(8);
        assertEquals(Set.of(), feed(none, 1000, BATCH, i -> "k" + i % 50));
        assertEquals(Set.of("k1"), feed(some, 2000, BATCH, i -> "k1"));
        none.publish();
        assertThrows(IOException.class, some::publish);
        Lanes third = attempt(8);
        assertEquals(Set.of(), feed(third, 2000, BATCH, i -> "k1"));
        third.publish();
    }
}
