package ballast.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Hive's expression trees. Null stands for an expression that could not be followed. */
public final class Expressions {
    private Expressions() {
    }

    static Function<String, ExprNodeDesc> byName(List<String> names, List<ExprNodeDesc> values) {
        Map<String, ExprNodeDesc> map = new HashMap<>();
        for (int i = 0; i < Math.min(names.size(), values.size()); i++) {
            map.put(names.get(i), values.get(i));
        }
        return map::get;
    }

    /** Copies, with each column replaced. The plan's own trees are shared, and never changed. */
    static List<ExprNodeDesc> substitute(List<ExprNodeDesc> expressions,
                                         Function<String, ExprNodeDesc> columns) {
        List<ExprNodeDesc> replaced = new ArrayList<>();
        expressions.forEach(expression -> replaced.add(substitute(expression, columns)));
        return replaced;
    }

    private static ExprNodeDesc substitute(ExprNodeDesc expression,
                                           Function<String, ExprNodeDesc> columns) {
        if (expression instanceof ExprNodeColumnDesc) {
            return columns.apply(((ExprNodeColumnDesc) expression).getColumn());
        }
        if (expression instanceof ExprNodeFieldDesc) {
            ExprNodeFieldDesc field = (ExprNodeFieldDesc) expression;
            ExprNodeDesc struct = substitute(field.getDesc(), columns);
            return struct == null ? null : new ExprNodeFieldDesc(field.getTypeInfo(), struct,
                field.getFieldName(), field.getIsList());
        }
        if (expression instanceof ExprNodeGenericFuncDesc) {
            ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) expression;
            List<ExprNodeDesc> arguments = substitute(call.getChildren(), columns);
            return arguments.contains(null) ? null : new ExprNodeGenericFuncDesc(call.getTypeInfo(),
                call.getGenericUDF(), call.getFuncText(), arguments);
        }
        // What is left besides constants has a value only while the job runs.
        return expression instanceof ExprNodeConstantDesc ? expression : null;
    }

    private static boolean anyNode(ExprNodeDesc expression, Predicate<ExprNodeDesc> test) {
        return expression != null && (test.test(expression) || expression.getChildren() != null
            && expression.getChildren().stream().anyMatch(child -> anyNode(child, test)));
    }

    /** The columns that are read, in the order of their first use. */
    public static Map<String, TypeInfo> columns(Collection<ExprNodeDesc> expressions) {
        Map<String, TypeInfo> columns = new LinkedHashMap<>();
        expressions.forEach(expression -> anyNode(expression, node -> {
            if (node instanceof ExprNodeColumnDesc) {
                columns.put(((ExprNodeColumnDesc) node).getColumn(), node.getTypeInfo());
            }
            return false;
        }));
        return columns;
    }
}
