package ballast.sandbox;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stands between a sandbox's HiveServer2 and its metastore, on loopback. Counts, delays and spoils calls. */
public final class MetastoreTap implements AutoCloseable {
    /** A Thrift call begins with its version, and the length of its method's name. */
    private static final int NAME = 2 * Integer.BYTES;

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Integer> calls = new ConcurrentHashMap<>();
    private final Map<String, Callable<Boolean>> traps = new ConcurrentHashMap<>();
    private volatile int millis;

    /** Before the sandbox starts. */
    public MetastoreTap(Sandbox sandbox) throws IOException {
        int port = URI.create(sandbox.metastoreUri()).getPort();
        sandbox.editSite(Map.of("hive.metastore.uris", "thrift://127.0.0.1:" + listener.getLocalPort()));
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> connect(client, port));
            }
        });
    }

    /** Once for each call, however long it is. */
    public void delay(int delayMillis) {
        millis = delayMillis;
    }

    /**
     * Runs {@code trap} before the next call of a method. If it returns true, the call is spoiled, so that
     * the metastore refuses it.
     */
    public void trap(String method, Callable<Boolean> trap) {
        traps.put(method, trap);
    }

    /** The calls of each method since this was last asked. */
    public Map<String, Integer> take() {
        Map<String, Integer> taken = new TreeMap<>();
        calls.keySet().forEach(method -> taken.put(method, calls.remove(method)));
        return taken;
    }

    public static int total(Map<String, Integer> calls) {
        return calls.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** A client waits for each reply, so the first bytes after one begin a call. */
    private Void connect(Socket client, int port) throws Exception {
        try (client; Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            AtomicBoolean replied = new AtomicBoolean(true);
            threads.submit(() -> relayReplies(server.getInputStream(), client, replied));
            byte[] bytes = new byte[1 << 16];
            for (int read; (read = client.getInputStream().read(bytes)) > 0;) {
                if (replied.getAndSet(false)) {
                    meet(bytes);
                }
                server.getOutputStream().write(bytes, 0, read);
            }
        }
        return null;
    }

    private static Void relayReplies(InputStream server, Socket client, AtomicBoolean replied)
        throws IOException {
        byte[] bytes = new byte[1 << 16];
        try (client) {
            for (int read; (read = server.read(bytes)) > 0;) {
                replied.set(true);
                client.getOutputStream().write(bytes, 0, read);
            }
        }
        return null;
    }

    private void meet(byte[] call) throws Exception {
        String method =
            new String(call, NAME, ByteBuffer.wrap(call).getInt(Integer.BYTES), StandardCharsets.US_ASCII);
        calls.merge(method, 1, Integer::sum);
        Callable<Boolean> trap = traps.remove(method);
        if (trap != null && trap.call()) {
            call[NAME] = '_';
        }
        Thread.sleep(millis);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
