package ballast.suite;

import ballast.hive.BallastHook;
import ballast.sandbox.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.SQLException;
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

    /** The value for hive.exec.pre.hooks. */
    static String around(String uri, Session hive) throws SQLException {
        hive.sql("set " + OTHER + "=" + uri);
        return String.join(",", Detour.class.getName(), BallastHook.class.getName(), Back.class.getName());
    }

    static int closedPort() throws IOException {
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
