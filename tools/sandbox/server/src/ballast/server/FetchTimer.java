package ballast.server;

import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.session.SessionState;

/** A hook that says how long Hive's own client takes to fetch every partition of a table. */
public final class FetchTimer implements ExecuteWithHookContext {
    /** The setting that names the table. */
    public static final String TABLE = "fetch.timer.table";
    /** Then come milliseconds. */
    public static final String SAYS = "Hive's client took ";

    @Override
    public void run(HookContext context) throws HiveException {
        Table table = Hive.get().getTable(context.getConf().get(TABLE));
        long start = System.nanoTime();
        Hive.get().getAllPartitionsOf(table);
        SessionState.getConsole().printInfo(SAYS + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
}
