package ballast.bridge.host;

import ballast.bridge.read.Expressions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Gives the partition of a source's row, by Hive's own evaluator. */
final class KeyEvaluator {
    /** One for each column of a row. */
    final List<ObjectInspector> inspectors = new ArrayList<>();

    private final List<Text> filters = new ArrayList<>();
    private final List<Text> keys = new ArrayList<>();
    private final List<ExprNodeEvaluator<?>> groups = new ArrayList<>();
    private final String defaultPartition;

    /** Filters that need more than {@code columns} are left out. */
    KeyEvaluator(Scan source, Map<String, TypeInfo> columns, HiveConf conf) throws HiveException {
        defaultPartition = conf.get("hive.exec.default.partition.name");
        columns.values().forEach(type ->
            inspectors.add(TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type)));
        ObjectInspector row = ObjectInspectorFactory.getStandardStructObjectInspector(
            new ArrayList<>(columns.keySet()), inspectors);
        for (ExprNodeDesc filter : source.filters) {
            if (columns.keySet().containsAll(
                Expressions.columns(Collections.singleton(filter)).keySet())) {
                filters.add(new Text(filter, row, conf));
            }
        }
        for (ExprNodeDesc key : source.keys) {
            keys.add(new Text(key, row, conf));
        }
        for (ExprNodeDesc group : source.groups) {
            groups.add(ExprNodeEvaluatorFactory.get(group.clone(), conf));
            groups.get(groups.size() - 1).initialize(row);
        }
    }

    /** A hash that tells the row's group from nearly all others. */
    long group(Object[] row) throws HiveException {
        long hash = 0;
        for (ExprNodeEvaluator<?> group : groups) {
            Object value = group.evaluate(row);
            // Hive hashes NULL as it does 0, false and ''.
            long part = value == null ? 1L << Integer.SIZE
                : ObjectInspectorUtils.hashCode(value, group.getOutputOI());
            hash = new SplittableRandom(hash + part).nextLong();
        }
        return hash;
    }

    /** The values as the file sink would name them, or null if a filter drops the row. */
    List<String> partition(Object[] row) throws HiveException {
        for (Text filter : filters) {
            if (!"true".equals(filter.of(row))) {
                return null;
            }
        }
        List<String> values = new ArrayList<>(keys.size());
        for (Text key : keys) {
            String value = key.of(row);
            values.add(value.isEmpty() ? defaultPartition : value);
        }
        return values;
    }

    /** An expression's value as text, with "" for NULL. */
    private static final class Text {
        private final ExprNodeEvaluator<?> evaluator;
        private final PrimitiveObjectInspector result;

        /**
         * Works on a copy of the expression, because a function keeps state, and the plan's is yet to be sent
         * to tasks.
         */
        Text(ExprNodeDesc expression, ObjectInspector row, HiveConf conf) throws HiveException {
            evaluator = ExprNodeEvaluatorFactory.get(expression.clone(), conf);
            result = (PrimitiveObjectInspector) evaluator.initialize(row);
        }

        String of(Object[] row) throws HiveException {
            Object value = evaluator.evaluate(row);
            Object writable = value == null ? null : result.getPrimitiveWritableObject(value);
            return writable == null ? "" : writable.toString();
        }
    }
}
