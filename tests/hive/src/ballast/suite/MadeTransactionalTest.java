package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An ORC table that Ballast has loaded is made full ACID, loaded again by stock Hive, and changed. */
@Tag("twins")
class MadeTransactionalTest extends HiveCase {
    @ParameterizedTest(name = "after {0}, into a table that was insert-only: {2}")
    @CsvSource({"lanes, '', false", "route, lanes, false", "lanes, '', true"})
    void itTakesDeletesAndUpdates(String move, String off, boolean insertOnly) throws Exception {
        assumeFalse(insertOnly && Sandbox.isHive3(), "such a table keeps its writers there");
        hive.sql(LaneCase.SETTINGS + "; set ballast.moves.off=" + off + "; set ballast.slots=3;"
            + "set hive.exec.reducers.bytes.per.reducer=256000000; set hive.stats.column.autogather=false");
        if (move.equals("route")) { // two even partitions would keep Hive's one reducer
            fixReducers();
        }
        String table = create("create " + (insertOnly ? "" : "external ") + "table $t (id int, v string) "
            + "partitioned by (k string) stored as orc" + (insertOnly ? LaneCase.INSERT_ONLY : ""));
        String insert = "insert into " + table + " partition (k) select id, v, if(n = 0, concat(k, id % 2), "
            + "concat('k', id % 3)) k from " + skewed;
        for (int load = 0; load < 2; load++) {
            Run run = hive.run(insert);
            assertTrue(moves(run.decision()).contains(move), run.decision()::toString);
        }
        List<String> files = hive.sql("select distinct input__file__name from " + table);
        assertTrue(Sandbox.routesAcid(false)
            || files.stream().allMatch(file -> file.matches(".*/000000_0(_copy_\\d{1,6})?")),
            files::toString);

        hive.sql("set ballast.mode=off;" + RandomDraw.SORT_BY_DEFAULT + "; alter table " + table
            + " set tblproperties ('EXTERNAL'='false'); alter table " + table + " set" + LaneCase.FULL_ACID
            + "; set mapreduce.job.reduces=1;" + insert + " distribute by id");
        hive.sql("delete from " + table + " where id % 100 < 6; update " + table
            + " set v = 'new' where id % 100 between 6 and 11");
        assertEquals(List.of(3 * ROWS * 94 / 100 + "\t" + 3 * ROWS * 6 / 100 + "\t" + 3 * ROWS * 94 / 100),
            hive.sql("select count(*), count(if(v = 'new', 1, null)), count(distinct row__id, k) from "
                + table));
    }
}
