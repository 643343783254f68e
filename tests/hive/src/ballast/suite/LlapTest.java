package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.MiniCluster;
import ballast.sandbox.Sandbox;
import ballast.server.Daemon;
import ballast.server.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A real LLAP daemon in a JVM of its own, beside HDFS and YARN. */
@Tag("cluster")
class LlapTest extends OwnServerCase {
    private static final String ORC = PLAIN + " stored as orc";
    private static MiniCluster cluster;

    private Process daemon;

    @BeforeAll
    static void start() throws Exception {
        cluster = new MiniCluster(3072);
        Map<String, String> site = cluster.site(Sandbox.QUICK);
        site.putAll(Map.of("hive.execution.mode", "llap", "hive.llap.execution.mode", "only",
            "hive.llap.daemon.service.hosts", "localhost", "hive.llap.daemon.rpc.port", "" + Daemon.PORT,
            "hive.llap.daemon.num.executors", "2", "hive.llap.daemon.memory.per.instance.mb", "1536",
            "hive.llap.daemon.download.permanent.fns", "false"));
        server = new Sandbox(site).start(Sandbox.QUICK);
    }

    @AfterAll
    static void stopCluster() {
        server.close(); // the inherited method would run after this one
        cluster.close();
    }

    private void startDaemon(boolean withJar) throws Exception {
        Path home = server.home();
        // A daemon needs Hive's bridge to Log4j 2, which Hadoop's Log4j 1 would hide.
        String classpath = Sandbox.classpath().replaceAll(":[^:]*/reload4j-[^:]*", "");
        List<String> command = new ArrayList<>(List.of(Sandbox.java(), "-Xmx2g", Sandbox.QUICK, "-cp",
            home.resolve("conf") + ":" + classpath + (withJar ? ":" + home + "/auxlib/ballast.jar"
                : "")));
        command.addAll(Sandbox.OPENS);
        command.addAll(List.of(Daemon.class.getName(), Files.createTempDirectory(home, "llap").toString()));
        Path log = home.resolve("log/llap.log");
        daemon = new ProcessBuilder(command).directory(home.resolve("tmp").toFile()).redirectErrorStream(true)
            .redirectOutput(log.toFile()).start();
        try {
            Server.awaitPort(Daemon.PORT, daemon::isAlive);
        } catch (IOException e) {
            throw new IOException("LLAP did not start:\n" + Files.readString(log), e);
        }
        server.editSite(Map.of("ballast.llap.jar", "" + withJar));
        // The registry of masters needs ZooKeeper.
        hive.sql(Sandbox.sortAlways() + "; set hive.stats.column.autogather=false;"
            + "set hive.llap.task.scheduler.am.registry=");
    }

    @AfterEach
    void stopDaemon() {
        daemon.destroyForcibly().onExit().join();
    }

    @Test
    void aDaemonWithoutTheJarRunsHivesOwnPlan() throws Exception {
        startDaemon(false);
        String insert = "insert into $t select id, k from " + skewed;
        twins(ORC, insert).assertDeclined("shape", "ballast.llap.jar");
    }

    @Test
    void aDaemonWithTheJarRunsLanesAndRouting() throws Exception {
        startDaemon(true);
        String insert = "insert into $t select id, k from " + skewed;
        Twins laned = balancedTwins(ORC, insert, 1.3);
        assertTrue(moves(laned.decision()).containsAll(List.of("lanes", "batch")),
            laned.decision()::toString);
        assertEquals(ROWS / 5, LaneCase.shuffled(laned.on(), laned.table()));
    }
}
