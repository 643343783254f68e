package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ballast.bridge.read.Slots;
import ballast.server.Detour;
import java.net.InetSocketAddress;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.junit.jupiter.api.Test;

/** The slots of a queue, from a real ResourceManager with two nodes of 20 GB. */
class SlotsTest {
    private static final String QUEUES = "yarn.scheduler.capacity.root.";

    private static long slots(String address, String queue, int containerMegabytes) {
        HiveConf conf = new HiveConf();
        conf.set(YarnConfiguration.RM_ADDRESS, address);
        conf.set("hive.execution.engine", "tez");
        conf.set("tez.queue.name", queue);
        conf.setInt("hive.tez.container.size", containerMegabytes);
        return Slots.count(conf);
    }

    @Test
    void aQueueGivesItsShareOfTheClusterLessTheMaster() throws Exception {
        YarnConfiguration conf = new YarnConfiguration();
        for (String address : new String[] {YarnConfiguration.RM_ADDRESS, YarnConfiguration.RM_ADMIN_ADDRESS,
            YarnConfiguration.RM_SCHEDULER_ADDRESS, YarnConfiguration.RM_RESOURCE_TRACKER_ADDRESS}) {
            conf.set(address, "127.0.0.1:0");
        }
        conf.set(QUEUES + "queues", "default,team");
        conf.set(QUEUES + "default.capacity", "50");
        conf.set(QUEUES + "team.capacity", "50");
        conf.set(QUEUES + "team.maximum-capacity", "50");
        conf.set(QUEUES + "team.queues", "etl");
        conf.set(QUEUES + "team.etl.capacity", "100");
        try (ResourceManager manager = new ResourceManager() {
            @Override
            protected void startWepApp() {
            }
        }) {
            manager.init(conf);
            manager.start();
            for (int node = 1; node <= 2; node++) {
                manager.getResourceTrackerService()
                    .registerNodeManager(RegisterNodeManagerRequest.newInstance(
                    NodeId.newInstance("127.0.0.1", node), 0, Resource.newInstance(20 << 10, 8),
                    YarnVersionInfo.getVersion(), null, null));
            }
            while (manager.getResourceScheduler().getNumClusterNodes() < 2) {
                Thread.sleep(20);
            }
            InetSocketAddress bound = manager.getClientRMService().getBindAddress();
            String address = "127.0.0.1:" + bound.getPort();
            assertEquals(19, slots(address, "default", 2048));
            assertEquals(9, slots(address, "etl", 2048));
            assertEquals(4, slots(address, "etl", 4096));
        }
    }

    @Test
    void withoutYarnTheSlotsAreUnknown() throws Exception {
        assertEquals(0, slots("127.0.0.1:" + Detour.closedPort(), "elsewhere", 1024));
    }
}
