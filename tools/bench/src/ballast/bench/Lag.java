package ballast.bench;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Stands before a server on loopback, and delays each call to it. */
final class Lag implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile int millis;

    Lag(int serverPort) throws IOException {
        threads.submit(() -> {
            while (true) {
                Socket client = listener.accept();
                threads.submit(() -> connect(client, serverPort));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    void set(int delayMillis) {
        millis = delayMillis;
    }

    private Void connect(Socket client, int serverPort) throws IOException, InterruptedException {
        try (client; Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            threads.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
            byte[] call = new byte[1 << 16];
            for (int read; (read = client.getInputStream().read(call)) > 0;) {
                Thread.sleep(millis);
                server.getOutputStream().write(call, 0, read);
            }
        }
        return null;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
    }
}
