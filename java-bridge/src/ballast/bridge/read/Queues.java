package ballast.bridge.read;

import ballast.bridge.base.Site;
import java.io.IOException;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.QueueConfigurations;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * What YARN's scheduler allows one user. What the ResourceManager does not report is read from
 * capacity-scheduler.xml.
 */
final class Queues {
    private static final String CAPACITY = "yarn.scheduler.capacity.";

    private final HiveConf conf;

    Queues(HiveConf conf) {
        this.conf = conf;
    }

    private String get(String name, String otherwise) {
        return conf.getTrimmed(name, Site.engines().getTrimmed(name, otherwise));
    }

    /** The queue that a statement's job will run in. */
    String choose(boolean tez) throws IOException {
        String named = StringUtils.defaultIfBlank(get(tez ? "tez.queue.name" : "mapreduce.job.queuename", ""),
            YarnConfiguration.DEFAULT_QUEUE_NAME);
        String[] pooled = conf.getTrimmedStrings("hive.server2.tez.default.queues");
        boolean unnamed = named.equals(YarnConfiguration.DEFAULT_QUEUE_NAME);
        if (tez && unnamed && pooled.length > 0 && !conf.getBoolean("hive.server2.enable.doAs", true)) {
            return pooled[0];
        }
        boolean mapped = unnamed || Boolean.parseBoolean(get(CAPACITY + "queue-mappings-override.enable",
            ""));
        return mapped ? map(UserGroupInformation.getCurrentUser(), named) : named;
    }

    /** The user's queue, by the scheduler's mappings, such as u:ann:etl, g:staff:adhoc and u:%user:%user. */
    private String map(UserGroupInformation user, String otherwise) {
        for (String mapping : get(CAPACITY + "queue-mappings", "").split("\\s*,\\s*")) {
            String[] rule = mapping.replace("%user", user.getShortUserName()).split("\\s*:\\s*");
            if (rule.length == 3 && (rule[0].equals("u") ? rule[1].equals(user.getShortUserName())
                : Arrays.asList(user.getGroupNames()).contains(rule[1]))) {
                return rule[2].replace("%primary_group",
                    Arrays.stream(user.getGroupNames()).findFirst().orElse(otherwise));
            }
        }
        return otherwise;
    }

    /**
     * How many containers fit on a node. Unless the scheduler counts cores, it packs them by memory alone.
     */
    long fit(Resource node, Resource container) {
        long byMemory = node.getMemorySize() / Math.max(container.getMemorySize(), 1);
        return get(CAPACITY + "resource-calculator", "").endsWith("DominantResourceCalculator")
            ? Math.min(byMemory, node.getVirtualCores() / Math.max(container.getVirtualCores(), 1))
            : byMemory;
    }

    /** The share of the cluster that one user can get in this queue. */
    double share(QueueInfo queue) {
        QueueConfigurations limits = queue == null || queue.getQueueConfigurations() == null ? null
            : queue.getQueueConfigurations().get("");
        if (limits == null) { // the Fair scheduler gives a queue's fair share, or 0 while it is idle
            return queue != null && queue.getCapacity() > 0 ? queue.getCapacity() : 1;
        }
        String name = Pattern.quote(CAPACITY) + "(.*\\.)?" + Pattern.quote(queue.getQueueName())
            + "\\.user-limit-factor$";
        double factor = Stream.of(conf, Site.engines()).flatMap(file -> file.getValByRegex(name).values()
            .stream())
            .mapToDouble(text -> NumberUtils.toDouble(text.trim(), 1)).findFirst().orElse(1);
        double most = limits.getAbsoluteMaxCapacity();
        return factor > 0 && limits.getAbsoluteCapacity() > 0
            ? Math.min(most, limits.getAbsoluteCapacity() * factor) : most;
    }
}
