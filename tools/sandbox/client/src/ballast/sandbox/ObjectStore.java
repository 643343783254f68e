package ballast.sandbox;

import ballast.server.Server;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.util.functional.RemoteIterators;

/**
 * SeaweedFS, which holds the tables of every sandbox when ./dev is given --store. Hive reaches it
 * through S3A. It runs in a network namespace, where its ports are free. It ends with the JVM.
 */
public final class ObjectStore {
    /** Of S3A. */
    static final String CLASSPATH = System.getenv("BALLAST_STORE");
    public static final boolean WANTED = CLASSPATH != null;

    private static final String WEED = Sandbox.ROOT.resolve("build/tools/seaweedfs/bin/weed").toString();
    private static final String WAREHOUSE = "hive.metastore.warehouse.dir";
    /** The first of four. They name its sockets in /tmp, so two stores may not have the same. */
    private static final int PORT = 11_000 + (int) (ProcessHandle.current().pid() % 2000) * 4;

    private static ObjectStore shared;

    private final Path folder = Files.createTempDirectory("store");
    private final String key = UUID.randomUUID().toString();
    private final Process process;

    private ObjectStore() throws IOException, InterruptedException {
        ProcessBuilder server = new ProcessBuilder(WEED, "server", "-s3", "-ip=127.0.0.1", "-dir=" + folder,
            "-s3.port=" + PORT, "-master.port=" + (PORT + 1), "-volume.port=" + (PORT + 2),
            "-filer.port=" + (PORT + 3), "-s3.port.iceberg=0", "-master.telemetry=false",
            "-master.volumeSizeLimitMB=4096", "-volume.max=100", "-master.garbageThreshold=2");
        server.environment().putAll(Map.of("AWS_ACCESS_KEY_ID", "hive", "AWS_SECRET_ACCESS_KEY", key));
        process = server.directory(folder.toFile()).redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile()).start();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        Server.awaitPort(PORT, process::isAlive);
        Sandbox.output("sh", "-c",
            "echo s3.bucket.create -name warehouse | \"$0\" shell -master=127.0.0.1:" + (PORT + 1), WEED);
    }

    public static synchronized ObjectStore shared() throws IOException {
        try {
            shared = shared == null ? new ObjectStore() : shared;
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
        return shared;
    }

    /** What a sandbox needs to keep its tables here. Tasks get the key with their settings. */
    Map<String, String> site(Sandbox sandbox) {
        return Map.of(WAREHOUSE, "s3a://warehouse/" + sandbox.home().getFileName(),
            "fs.s3a.endpoint", "http://127.0.0.1:" + PORT, "fs.s3a.endpoint.region", "us-east-1",
            "fs.s3a.path.style.access", "true", "fs.s3a.access.key", "hive", "fs.s3a.secret.key", key,
            "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "fs.s3a.directory.marker.retention", "keep", // the default from Hadoop 3.4 on
            "hive.conf.hidden.list", "javax.jdo.option.ConnectionPassword");
    }

    /** The paths of a table's files, from its folder. */
    public List<String> list(Sandbox sandbox, String table) throws IOException {
        Configuration conf = new Configuration();
        site(sandbox).forEach(conf::set);
        URI tables = URI.create(conf.get(WAREHOUSE));
        return RemoteIterators.toList(FileSystem.get(tables, conf)
            .listFiles(new org.apache.hadoop.fs.Path(tables + "/" + table), true)).stream()
            .map(file -> file.getPath().toString().split("/" + table + "/", 2)[1]).toList();
    }

    /** All that was ever uploaded or copied: the store appends it to its volumes, and frees nothing. */
    public long bytesWritten() {
        return Stream.of(folder.toFile().listFiles((parent, name) -> name.matches("warehouse_.*\\.dat")))
            .mapToLong(File::length).sum();
    }

    private void close() {
        process.destroyForcibly().onExit().join();
        for (int port = PORT; port < PORT + 4; port++) {
            String sockets = "seaweedfs-.*-(" + port + "|" + (port + 10_000) + ")\\.sock";
            Stream.of(new File("/tmp").listFiles((parent, name) -> name.matches(sockets)))
                .forEach(File::delete);
        }
        FileUtils.deleteQuietly(folder.toFile());
    }
}
