package ballast.host;

import ballast.plan.Expressions;
import ballast.plan.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluator;
import org.apache.hadoop.hive.ql.exec.ExprNodeEvaluatorFactory;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.PrimitiveObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** Gives the partition of a source's row, by Hive's own evaluator. */
final class KeyEvaluator {
    /** Of each column of a row. */
    final List<ObjectInspector> inspectors = new ArrayList<>();

    private final List<ExprNodeEvaluator<?>> filters = new ArrayList<>();
    private final List<ExprNodeEvaluator<?>> keys = new ArrayList<>();
    private final String defaultPartition;

    /** Filters that need more than {@code columns} are left out. */
    KeyEvaluator(Source source, Map<String, TypeInfo> columns, HiveConf conf) throws HiveException {
        defaultPartition = conf.getVar(HiveConf.ConfVars.DEFAULT_PARTITION_NAME);
        columns.values().forEach(type ->
            inspectors.add(TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type)));
        ObjectInspector row = ObjectInspectorFactory.getStandardStructObjectInspector(
            new ArrayList<>(columns.keySet()), inspectors);
        for (ExprNodeDesc filter : source.filters) {
            if (columns.keySet().containsAll(
                Expressions.columns(Collections.singleton(filter)).keySet())) {
                filters.add(start(filter, row, conf));
            }
        }
        for (ExprNodeDesc key : source.keys) {
            keys.add(start(key, row, conf));
        }
    }

    /** On a copy, because a function keeps state, and the plan's is yet to be sent to tasks. */
    private static ExprNodeEvaluator<?> start(ExprNodeDesc expression, ObjectInspector row,
                                              HiveConf conf) throws HiveException {
        ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(expression.clone(), conf);
        evaluator.initialize(row);
        return evaluator;
    }

    /** The values as the file sink would name them, or null if a filter drops the row. */
    List<String> partition(Object[] row) throws HiveException {
        for (ExprNodeEvaluator<?> filter : filters) {
            if (!"true".equals(text(filter, row))) {
                return null;
            }
        }
        List<String> values = new ArrayList<>(keys.size());
        for (ExprNodeEvaluator<?> key : keys) {
            String value = text(key, row);
            values.add(value.isEmpty() ? defaultPartition : value);
        }
        return values;
    }

    private static String text(ExprNodeEvaluator<?> evaluator, Object[] row) throws HiveException {
        Object value = evaluator.evaluate(row);
        Object writable = value == null ? null
            : ((PrimitiveObjectInspector) evaluator.getOutputOI()).getPrimitiveWritableObject(value);
        return writable == null ? "" : writable.toString();
    }
}
