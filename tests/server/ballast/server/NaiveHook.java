package ballast.server;

import java.util.Arrays;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.io.DefaultHivePartitioner;
import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.hive.ql.plan.ReduceWork;
import org.apache.hadoop.io.BytesWritable;

/** Sets the reducer count and the partitioner with no guard at all, to show what the guards are for. */
public final class NaiveHook implements ExecuteWithHookContext {
    /** Tez passes a partitioner only the settings with a few prefixes, such as this one. */
    public static final String ROUTE = "io.naive.route";

    @Override
    public void run(HookContext context) {
        Utilities.getTezTasks(context.getQueryPlan().getRootTasks()).stream()
            .flatMap(task -> task.getWork().getAllWork().stream()).filter(ReduceWork.class::isInstance)
            .forEach(work -> ((ReduceWork) work)
            .setNumReduceTasks(context.getConf().getInt("naive.reducers", 1)));
        context.getConf().set("hive.mapred.partitioner", Partitioner.class.getName());
    }

    /** By row, by whether the key is NULL, by Hive's hash, or all to the last reducer. */
    public static final class Partitioner extends DefaultHivePartitioner<HiveKey, BytesWritable>
        implements Configurable {
        private Configuration conf;

        @Override
        public int getPartition(HiveKey key, BytesWritable value, int reducers) {
            switch (conf.get(ROUTE)) {
                case "row": return Math.floorMod(Arrays.hashCode(value.copyBytes()), reducers);
                case "null": return key.getBytes()[0];
                case "last": return reducers - 1;
                default: return super.getPartition(key, value, reducers);
            }
        }

        @Override
        public void setConf(Configuration settings) {
            conf = settings;
        }

        @Override
        public Configuration getConf() {
            return conf;
        }
    }
}
