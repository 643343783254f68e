package ballast.server;

import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.txn.compactor.Worker;

/** A hook that has Hive's own worker run the next compaction in the queue, and waits for it. */
public final class CompactOnce implements ExecuteWithHookContext {
    @Override
    public void run(HookContext context) throws Exception {
        HiveConf conf = new HiveConf();
        conf.set("ballast.mode", "off");
        conf.set("mapreduce.client.completion.pollinterval", "50");
        conf.set("mapreduce.client.progressmonitor.pollinterval", "50");
        Worker worker = new Worker();
        worker.setConf(conf);
        // A worker that is told to stop still makes one round.
        AtomicBoolean stop = new AtomicBoolean(true);
        if (MethodUtils.getAccessibleMethod(Worker.class, "init", AtomicBoolean.class) != null) {
            worker.init(stop);
        } else {
            MethodUtils.invokeMethod(worker, "init", stop, new AtomicBoolean()); // Hive 3
        }
        worker.start();
        worker.join();
    }
}
