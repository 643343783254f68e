package ballast.sandbox;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hive.service.server.HiveServer2;

/** The sandbox's process: a Thrift metastore and HiveServer2. It ends when its input closes. */
public final class Server {
    private Server() {
    }

    /** Takes the metastore's port and the file of its SQL schema. */
    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {
            e.printStackTrace();
            if (thread.getName().matches("main|metastore")) {
                Runtime.getRuntime().halt(1);
            }
        });
        new Thread(Server::haltWithParent).start();

        int port = Integer.parseInt(args[0]);
        HiveConf conf = new HiveConf();
        createSchema(conf.get("javax.jdo.option.ConnectionURL"), Path.of(args[1]));
        new Thread(() -> serveMetastore(port), "metastore").start();
        awaitPort(port, ProcessHandle.current());

        HiveServer2 server = new HiveServer2();
        server.init(conf);
        server.start();
    }

    static void awaitPort(int port, ProcessHandle server) throws IOException, InterruptedException {
        for (int tries = 0;; tries++) {
            try {
                new Socket(InetAddress.getLoopbackAddress(), port).close();
                return;
            } catch (IOException e) {
                if (!server.isAlive() || tries > 3000) {
                    throw e;
                }
                Thread.sleep(100);
            }
        }
    }

    private static void createSchema(String url, Path schema) throws IOException, SQLException {
        try (Connection derby = DriverManager.getConnection(url + ";create=true");
             Statement statement = derby.createStatement()) {
            derby.setAutoCommit(false);
            for (String sql : Script.statements(Files.readString(schema))) {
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
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            e.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }
}
