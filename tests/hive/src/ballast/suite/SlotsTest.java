package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ballast.bridge.read.Slots;
import ballast.server.Detour;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.junit.jupiter.api.Test;

/** The slots of a queue, from a real ResourceManager with two nodes of 20 GB. */
class SlotsTest {
    private static final String QUEUES = "yarn.scheduler.capacity.root.";

    private static final AtomicInteger ASKED = new AtomicInteger();

    /** Slots are remembered by the container's size, so each call has one of its own, a little less. */
    private static long slots(String address, int containerMegabytes, String... settings) throws Exception {
        HiveConf conf = new HiveConf();
        conf.set(YarnConfiguration.RM_ADDRESS, address);
        conf.set("hive.execution.engine", "tez");
        conf.setInt("hive.tez.container.size", containerMegabytes - ASKED.incrementAndGet());
        for (String setting : settings) {
            conf.set(setting.split("=")[0], setting.split("=")[1]);
        }
        return Slots.count(conf);
    }

    private static ResourceManager start(YarnConfiguration conf) throws Exception {
        for (String address : new String[] {YarnConfiguration.RM_ADDRESS, YarnConfiguration.RM_ADMIN_ADDRESS,
            YarnConfiguration.RM_SCHEDULER_ADDRESS, YarnConfiguration.RM_RESOURCE_TRACKER_ADDRESS}) {
            conf.set(address, "127.0.0.1:0");
        }
        ResourceManager manager = new ResourceManager() {
            @Override
            protected void startWepApp() {
            }
        };
        manager.init(conf);
        manager.start();
        for (int node = 1; node <= 2; node++) {
            manager.getResourceTrackerService().registerNodeManager(RegisterNodeManagerRequest.newInstance(
                NodeId.newInstance("127.0.0.1", node), 0, Resource.newInstance(20 << 10, 8),
                YarnVersionInfo.getVersion(), null, null));
        }
        while (manager.getResourceScheduler().getNumClusterNodes() < 2) {
            Thread.sleep(20);
        }
        return manager;
    }

    private static String address(ResourceManager manager) {
        return "127.0.0.1:" + manager.getClientRMService().getBindAddress().getPort();
    }

    @Test
    void aUserGetsAShareOfTheClusterLessTheMaster() throws Exception {
        YarnConfiguration conf = new YarnConfiguration();
        conf.set(QUEUES + "queues", "default,team");
        conf.set(QUEUES + "default.capacity", "75");
        conf.set(QUEUES + "team.capacity", "25");
        conf.set(QUEUES + "team.maximum-capacity", "50");
        conf.set(QUEUES + "team.queues", "etl");
        conf.set(QUEUES + "team.etl.capacity", "100");
        try (ResourceManager manager = start(conf)) {
            String yarn = address(manager);
            assertEquals(14, slots(yarn, 2048));
            assertEquals(19, slots(yarn, 2048, QUEUES + "default.user-limit-factor=-1"));
            assertEquals(4, slots(yarn, 2048, "tez.queue.name=etl"));
            assertEquals(9, slots(yarn, 2048, "tez.queue.name=etl", QUEUES + "team.etl.user-limit-factor=4"));
            assertEquals(1, slots(yarn, 4096, "tez.queue.name=etl"));
            assertEquals(4, slots(yarn, 2048,
                "yarn.scheduler.capacity.queue-mappings=u:nobody:x, u:%user:etl"));
            assertEquals(4,
                slots(yarn, 2048, "hive.server2.tez.default.queues=etl", "hive.server2.enable.doAs=false"));
            assertEquals(5, slots(yarn, 2048, "hive.tez.cpu.vcores=2",
                "yarn.scheduler.capacity.resource-calculator=" + DominantResourceCalculator.class.getName()));
        }
    }

    @Test
    void anIdleQueueOfTheFairSchedulerMayTakeItAll() throws Exception {
        YarnConfiguration conf = new YarnConfiguration();
        conf.set(YarnConfiguration.RM_SCHEDULER, FairScheduler.class.getName());
        try (ResourceManager manager = start(conf)) {
            ((FairScheduler) manager.getResourceScheduler()).getQueueManager().getLeafQueue("default", true);
            assertEquals(19, slots(address(manager), 2048));
        }
    }

    @Test
    void withoutYarnTheSlotsAreUnknown() throws Exception {
        assertEquals(0, slots("127.0.0.1:" + Detour.closedPort(), 1024));
    }
}
