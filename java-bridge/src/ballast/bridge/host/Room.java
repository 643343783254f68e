package ballast.bridge.host;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.WMFullResourcePlan;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** What the cluster allows a statement: the names left under HDFS's quotas, and workload triggers. */
final class Room {
    /**
     * To report on a folder that has no quota, the NameNode walks all of it. So once a folder has this many
     * names, those above it are not asked about.
     */
    private static final long MANY_NAMES = 100_000;
    private static final long QUIET_NANOS = TimeUnit.HOURS.toNanos(1);
    /** The folders that were too large or too slow, and when they were asked about. */
    private static final Map<Path, Long> LARGE = new ConcurrentHashMap<>();

    private Room() {
    }

    static ObjectNode describe(JsonNode question, Metastore metastore, HiveConf conf) {
        ObjectNode reply = Json.MAPPER.createObjectNode();
        try {
            metastore.client(); // this gives the thread a Hive that caches no replies
            WMFullResourcePlan plan = Hive.get().getActiveResourcePlan();
            if (plan != null && plan.isSetTriggers()) {
                plan.getTriggers().forEach(trigger ->
                    reply.withArray("triggers").addObject().put("when", trigger.getTriggerExpression()));
            }
        } catch (HiveException | MetaException | RuntimeException e) {
            Trouble.trace(e); // some catalogues have no resource plans
        }
        String location = question.path("location").asText();
        if (location.matches("(?is)(hdfs|viewfs):.*")) {
            addNames(reply, new Path(location), conf);
        }
        return reply;
    }

    private static void addNames(ObjectNode reply, Path table, HiveConf conf) {
        long now = System.nanoTime();
        LARGE.values().removeIf(asked -> now - asked > QUIET_NANOS);
        for (Path folder = table; !folder.isRoot() && !LARGE.containsKey(folder);
             folder = folder.getParent()) {
            try {
                QuotaUsage usage = folder.getFileSystem(conf).getQuotaUsage(folder);
                long used = usage.getFileAndDirectoryCount();
                if (usage.getQuota() >= 0) {
                    reply.put("names",
                        Math.min(reply.path("names").asLong(Long.MAX_VALUE), usage.getQuota() - used));
                } else if (used > MANY_NAMES) {
                    LARGE.put(folder, now);
                }
                if (used > MANY_NAMES) {
                    return;
                }
            } catch (FileNotFoundException e) { // the statement is to make it
                continue;
            } catch (IOException e) { // most often the user may not look into it
                if (Thread.currentThread().isInterrupted() || e instanceof InterruptedIOException) {
                    LARGE.put(folder, now);
                }
                return;
            }
        }
    }
}
