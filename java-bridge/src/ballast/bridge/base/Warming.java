package ballast.bridge.base;

import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.LoggerFactory;

/** Does once, on a thread of its own, what the server's first insert would otherwise wait for. */
public final class Warming {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private Warming() {
    }

    public static void start() {
        if (!STARTED.getAndSet(true)) {
            Thread thread = new Thread(Warming::run, "ballast-warming");
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((self, e) -> Trouble.trace(e));
            thread.start();
        }
    }

    private static void run() {
        try {
            Json.MAPPER.readTree(Json.MAPPER.writeValueAsBytes(Linkage.GAPS));
            Site.engines().size();
            loadBridge();
        } catch (IOException | ClassNotFoundException | LinkageError e) { // the code that needs it reports it
            LoggerFactory.getLogger(Warming.class).debug("Ballast could not load its classes ahead", e);
        }
    }

    /**
     * Loads the bridge's classes, which is slow because each is sought in all of Hive's jars first. None is
     * initialized, so this waits for no lock.
     */
    private static void loadBridge() throws IOException, ClassNotFoundException {
        String bridge = ClassUtils.getPackageName(ClassUtils.getPackageName(Warming.class)).replace('.', '/');
        try (JarFile jar = new JarFile(TaskJar.JAR)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().startsWith(bridge + "/") && entry.getName().endsWith(".class")) {
                    Class.forName(StringUtils.removeEnd(entry.getName(), ".class").replace('/', '.'), false,
                        Warming.class.getClassLoader()).getDeclaredFields(); // this links the class
                }
            }
        }
    }
}
