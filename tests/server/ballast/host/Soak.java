package ballast.host;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Partition;

/**
 * Decides one saved request many times over on many threads, in a JVM of its own, and prints a line
 * of its memory after each tenth. Each answer of the real metastore is asked for once, and kept.
 */
public final class Soak {
    private static final Map<String, Object> ANSWERS = new ConcurrentHashMap<>();

    private Soak() {
    }

    /** Takes the request's file, the number of threads and the number of decisions. */
    public static void main(String[] args) throws Exception {
        ObjectNode request = (ObjectNode) Host.JSON.readTree(new File(args[0]));
        request.remove(Arrays.asList("server_settings", "evidence"));
        int threads = Integer.parseInt(args[1]);
        int decisions = Integer.parseInt(args[2]);
        int rounds = Math.min(decisions, 10);
        HiveConf conf = new HiveConf();
        IMetaStoreClient client = remembering(new HiveMetaStoreClient(conf));
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        report("start");
        for (int round = 0; round < rounds; round++) {
            Set<String> verdicts = new TreeSet<>();
            for (Future<String> verdict : pool.invokeAll(Collections.<Callable<String>>nCopies(
                decisions / rounds, () -> decide(request, conf, client)))) {
                verdicts.add(verdict.get());
            }
            report(verdicts.toString());
        }
        System.exit(0);
    }

    private static String decide(ObjectNode request, HiveConf conf, IMetaStoreClient client)
        throws Exception {
        Host host = new Host(conf, Collections.emptyList(), false);
        FieldUtils.writeField(FieldUtils.readField(host, "metastore", true), "client", client, true);
        JsonNode record = Decider.ask(request, host).get("record");
        return (record.get("outcome").asText() + " " + record.get("evidence").asText() + ": "
            + record.get("reason").asText()).intern();
    }

    private static IMetaStoreClient remembering(IMetaStoreClient real) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("getPartitionsByNames") && ((List<?>) arguments[2]).size() > 99) {
                return ((List<?>) arguments[2]).stream().map(Soak::populated).collect(Collectors.toList());
            }
            String call = method.getName() + Arrays.toString(arguments);
            synchronized (real) {
                if (!ANSWERS.containsKey(call)) {
                    ANSWERS.put(call, method.invoke(real, arguments));
                }
                return ANSWERS.get(call);
            }
        };
        return (IMetaStoreClient) Proxy.newProxyInstance(Soak.class.getClassLoader(),
            new Class<?>[] {IMetaStoreClient.class}, handler);
    }

    /** What Populate wrote. Derby is too slow to send a large table's partitions within any budget. */
    private static Partition populated(Object name) {
        return new Partition(Collections.singletonList(name.toString().substring("k=".length())), "", "",
            0, 0, null, Collections.singletonMap("numRows", "10"));
    }

    /** Resident kilobytes now, and at their peak. */
    private static void report(String what) throws IOException {
        String status = String.join(" ", Files.readAllLines(Paths.get("/proc/self/status")));
        System.out.println("soak\t" + status.replaceAll(".*VmRSS:\\s*(\\d+).*", "$1") + "\t"
            + status.replaceAll(".*VmHWM:\\s*(\\d+).*", "$1") + "\t" + what);
    }
}
