package ballast.server;

import ballast.sample.Sample;
import ballast.sample.Sampler;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.TableScanOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.hooks.ExecuteWithHookContext;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A hook that samples a statement's scan, writes a report, and stops the statement there. */
public final class SamplerProbe implements ExecuteWithHookContext {
    public static final String DONE = "the probe has reported";

    /** What the sampler did. Rows are keyed by their text, as JDBC would show it. */
    public static final class Report {
        public String error;
        public long rows;
        public long blocks;
        public long bytes;
        public double coverage;
        public boolean whole;
        public boolean leftUnchanged;
        public List<String> leftOpen;
        public Map<String, Double> weights = new TreeMap<>();
    }

    @Override
    public void run(HookContext context) throws Exception {
        HiveConf conf = context.getConf();
        MapWork work = (MapWork) Utilities.getTezTasks(context.getQueryPlan().getRootTasks())
            .get(0).getWork().getAllWork().get(0);
        Report report = new Report();
        String before = describe(conf, work);
        // Hive leaves some open itself.
        List<String> open = openDataFiles();
        try {
            sample(conf, work, report);
        } catch (IOException e) {
            report.error = e.toString();
        } finally {
            Thread.interrupted();
        }
        report.leftUnchanged = before.equals(describe(conf, work));
        report.leftOpen = openDataFiles();
        open.forEach(report.leftOpen::remove);
        new ObjectMapper().writeValue(new File(conf.get("probe.report")), report);
        throw new HiveException(DONE);
    }

    private static List<String> openDataFiles() throws IOException {
        List<String> files = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            files.add(descriptor.getCanonicalPath());
        }
        files.removeIf(file -> !file.contains("/smp_"));
        return files;
    }

    private static String describe(HiveConf conf, MapWork work) {
        StringBuilder text = new StringBuilder(new TreeMap<>(conf.getAllProperties()).toString());
        work.getPathToPartitionInfo().forEach((path, partition) -> text.append(path)
            .append(partition.getProperties()).append(partition.getTableDesc().getProperties()));
        return text.toString();
    }

    private static void sample(HiveConf conf, MapWork work, Report report)
        throws IOException, HiveException {
        TableScanOperator scan =
            (TableScanOperator) work.getAliasToWork().values().iterator().next();
        List<String> columns = Arrays.asList(conf.getTrimmedStrings("probe.columns"));
        List<FieldSchema> fields = scan.getConf().getTableMetadata().getAllCols();
        List<ObjectInspector> inspectors = columns.stream()
            .flatMap(name -> fields.stream().filter(field -> field.getName().equals(name)))
            .map(field -> TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(
                TypeInfoUtils.getTypeInfoFromTypeString(field.getType()))).collect(Collectors.toList());
        if (conf.getBoolean("probe.interrupt", false)) {
            Thread.currentThread().interrupt();
        }
        Sample sample = Sampler.read(conf, work, scan, columns, conf.getLong("probe.bytes", 0),
            conf.getLong("probe.millis", 0), Integer.MAX_VALUE,
            (row, weight) -> report.weights.merge(text(row, inspectors), weight, Double::sum));
        report.rows = sample.rows;
        report.blocks = sample.blocks;
        report.bytes = sample.bytes;
        report.coverage = sample.coverage;
        report.whole = sample.whole;
    }

    private static String text(Object[] row, List<ObjectInspector> inspectors) {
        StringJoiner text = new StringJoiner("\t");
        for (int i = 0; i < row.length; i++) {
            text.add(row[i] == null ? "NULL"
                : inspectors.get(i) instanceof PrimitiveObjectInspector
                ? ((PrimitiveObjectInspector) inspectors.get(i)).getPrimitiveJavaObject(row[i]).toString()
                : SerDeUtils.getJSONString(row[i], inspectors.get(i)));
        }
        return text.toString();
    }
}
