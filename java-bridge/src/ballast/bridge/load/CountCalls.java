package ballast.bridge.load;

import ballast.bridge.dialect.Loading;
import java.lang.reflect.Method;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.util.StringUtils;

/**
 * Serves a StatsTask, which tells the metastore of the rows that a transaction wrote, once for each
 * partition. The metastore only adds those counts to the table's. So this adds them up, and sends the sum
 * before the task's next call of any other kind.
 */
final class CountCalls extends StandIn {
    private Method update;
    private Object sum;

    CountCalls(HiveConf conf) throws HiveException, MetaException, ReflectiveOperationException {
        super(conf);
    }

    @Override
    Object answer(Method method, Object[] arguments) throws Throwable {
        Object more = method.getName().equals("updateTransactionalStatistics")
            ? Loading.addCounts(sum, arguments[0]) : null;
        if (more == null) {
            finish();
            return pass(method, arguments);
        }
        update = method;
        sum = more;
        return null;
    }

    /** Sends the sum. A failure is only a warning, as it is in Hive, and has Hive's words. */
    @Override
    void finish() {
        Object request = sum;
        sum = null;
        try {
            if (request != null) {
                pass(update, new Object[] {request});
            }
        } catch (Throwable e) {
            SessionState.getConsole().printInfo("[Warning] could not update stats.",
                StringUtils.stringifyException(e));
        }
    }
}
