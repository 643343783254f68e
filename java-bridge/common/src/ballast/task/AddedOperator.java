package ballast.task;

import java.util.Collections;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.ForwardOperator;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ForwardDesc;

/** An operator of Ballast's, which stands beside one of Hive's, or in front of it. */
public abstract class AddedOperator extends ForwardOperator {
    private static final long serialVersionUID = 1L;

    /** For Kryo. */
    protected AddedOperator() {
    }

    protected AddedOperator(Operator<?> sink) {
        super(sink.getCompilationOpContext());
        setConf(new ForwardDesc());
    }

    /** Each of Hive's operators adds a counter here, and a job with too many counters fails. */
    @Override
    public Map<String, Long> getStats() {
        return Collections.emptyMap();
    }
}
