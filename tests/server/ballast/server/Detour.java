package ballast.server;

import ballast.hive.BallastHook;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;

/**
 * Runs before and after Ballast's pre-execution hook, and swaps the metastore's address each time.
 * Ballast meets a metastore that is dead or silent, while the statement has a good one.
 */
public final class Detour implements ExecuteWithHookContext {
    private static final String URIS = "hive.metastore.uris";
    private static final String OTHER = "detour.uri";

    /** The script that sends Ballast to a port on loopback. */
    public static String to(int port) {
        return "set " + OTHER + "=thrift://127.0.0.1:" + port + "; set hive.exec.pre.hooks="
            + String.join(",", Detour.class.getName(), BallastHook.class.getName(), Back.class.getName());
    }

    public static int closedPort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    @Override
    public void run(HookContext context) {
        HiveConf conf = context.getConf();
        String uri = conf.get(URIS);
        conf.set(URIS, conf.get(OTHER));
        conf.set(OTHER, uri);
    }

    /** Hive runs a class only once however often it is named. */
    public static final class Back implements ExecuteWithHookContext {
        @Override
        public void run(HookContext context) {
            new Detour().run(context);
        }
    }
}
