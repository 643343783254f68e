package ballast.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.ql.exec.GlobalWorkMapFactory;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hive.service.server.HiveServer2;

/** The sandbox's process: a Thrift metastore and HiveServer2. It ends when its input closes. */
public final class Server {
    private Server() {
    }

    /** Takes the metastore's port, a file of the statements that make its schema, and the caller's folder. */
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            if (thread.getName().matches("main|metastore")) {
                Runtime.getRuntime().halt(1);
            }
        });
        new Thread(Server::haltWithParent).start();

        // LOAD DATA LOCAL finds a relative path by this. On Java 8, tasks would write there too.
        if (!System.getProperty("java.specification.version").equals("1.8")) {
            System.setProperty("user.dir", args[2]);
        }
        keepPlansApart();
        // Each Tez session names its metrics by its port, which an earlier one may have had.
        DefaultMetricsSystem.setMiniClusterMode(true);
        int port = Integer.parseInt(args[0]);
        HiveConf conf = new HiveConf();
        createSchema(conf.get("javax.jdo.option.ConnectionURL"), Paths.get(args[1]));
        new Thread(() -> serveMetastore(port), "metastore").start();
        awaitPort(port, () -> true);

        HiveServer2 server = new HiveServer2();
        server.init(conf);
        server.start();
    }

    public static void awaitPort(int port, BooleanSupplier alive) throws IOException, InterruptedException {
        for (int tries = 0;; tries++) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException e) {
                if (!alive.getAsBoolean() || tries > 3000) {
                    throw e;
                }
                Thread.sleep(100);
            }
        }
    }

    /** Hive caches a task's plan for the whole JVM, and here two tasks share one. */
    private static void keepPlansApart() throws IllegalAccessException {
        ThreadLocal<Map<org.apache.hadoop.fs.Path, BaseWork>> plans =
            ThreadLocal.withInitial(HashMap::new);
        FieldUtils.writeStaticField(Utilities.class, "gWorkMap", new GlobalWorkMapFactory() {
            @Override
            public Map<org.apache.hadoop.fs.Path, BaseWork> get(Configuration conf) {
                return plans.get();
            }
        }, true);
    }

    private static void createSchema(String url, Path schema) throws IOException, SQLException {
        try (Connection derby = DriverManager.getConnection(url + ";create=true");
             Statement statement = derby.createStatement()) {
            derby.setAutoCommit(false);
            for (String sql : Files.readAllLines(schema)) {
                statement.execute(sql);
            }
            derby.commit();
        }
    }

    private static void serveMetastore(int port) {
        try {
            HiveMetaStore.startMetaStore(port, HadoopThriftAuthBridge.getBridge(),
                MetastoreConf.newMetastoreConf());
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static void haltWithParent() {
        try {
            IOUtils.toByteArray(System.in);
        } catch (IOException e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }
}
