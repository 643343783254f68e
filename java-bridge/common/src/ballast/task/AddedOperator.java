package ballast.task;

import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;

/** The base of the operators that Ballast adds to a plan, beside one of Hive's or in front of it. */
public abstract class AddedOperator extends ForwardOperator {
    private static final long serialVersionUID = 1L;

    /** For Kryo. */
    protected AddedOperator() {
    }

    protected AddedOperator(Operator<?> sink) {
        super(sink.getCompilationOpContext());
        setConf(new ForwardDesc());
    }

    /** Reports no counters. Each of Hive's operators adds one here, and a job with too many fails. */
    @Override
    public Map<String, Long> getStats() {
        return Collections.emptyMap();
    }
}
