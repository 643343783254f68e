package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an admin sees of the planner's choice, and how they overrule it. */
class CandidatesTest extends HiveCase {
    private static final String ORC = PLAIN + " stored as orc";

    private String insert() throws Exception {
        return "insert into " + create(ORC) + " select id, k from " + skewed;
    }

    @Test
    void explainShowsEachCandidateAndARunDoesNot() throws Exception {
        String insert = insert();
        Run explained = hive.run("explain " + insert);
        List<String> rows = explained.lines().stream().filter(line -> line.startsWith("Ballast:   "))
            .map(line -> line.replaceAll(" {2,}", "|").replaceAll("\\d[\\d.]*", "#")).toList();
        assertEquals(List.of("Ballast:|candidate|seconds|files|verdict",
            "Ballast:|lanes, route, blocks, statistics, batch, load|#|#|chosen"), rows.subList(0, 2));
        assertEquals(explained.decision().get("candidates").size(), rows.size() - 1);
        assertTrue(rows.stream().anyMatch(row -> row.startsWith("Ballast:|Hive's own plan|#|#|")),
            rows::toString);
        assertTrue(rows.get(rows.size() - 1).contains("|-|-|refused: "), rows::toString);

        Run run = hive.run(insert);
        assertEquals(explained.decision().get("candidates"), run.decision().get("candidates"));
        assertFalse(run.lines().toString().contains("verdict"));
    }

    @Test
    void aMoveThatIsOffIsNotMade() throws Exception {
        hive.sql("set ballast.moves.off= Lanes , ROUTE,batch,blocks,statistics,load");
        Twins twins = twins(ORC, "insert into $t select id, k from " + skewed)
            .assertDeclined("off", "ballast.moves.off has");
        assertEquals(List.of(), moves(twins.decision()));

        hive.sql("set ballast.moves.off=lanes,batch,rout");
        JsonNode decision = hive.run(insert()).decision();
        assertEquals("error", outcome(decision));
        assertTrue(decision.get("reason").asText().contains("'rout' is not a move"), decision::toString);
    }

    @ParameterizedTest(name = "advise mode names the plan that apply runs: {0}")
    @ValueSource(strings = {"", " distribute by k", " order by id"})
    void adviceIsWhatWouldRun(String clause) throws Exception {
        planOneReducer();
        JsonNode applied = hive.run(insert() + clause).decision();
        hive.sql("set ballast.mode=advise");
        JsonNode advised = hive.run(insert() + clause).decision();
        assertEquals("applied advised", applied.get("outcome").asText() + " "
            + advised.get("outcome").asText(), advised::toString);
        for (String field : List.of("moves", "cause", "reducers", "routed")) {
            assertEquals(applied.get(field), advised.get(field), field);
        }
        assertEquals(applied.get("advice").findValues("rule"), advised.get("advice").findValues("rule"));
    }

    @Test
    void aPlanThatLeavesOneReducerMostRowsIsNotCalledBalanced() throws Exception {
        planOneReducer();
        Run run = hive.run("explain " + insert() + " order by id");
        assertEquals("uneven", cause(run.decision()), run.decision()::toString);
        assertTrue(run.lines().toString().contains("-> 80%"), run.lines()::toString);
    }
}
