package ballast.bridge.read;

import ballast.bridge.base.Json;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.exec.FunctionRegistry;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.metadata.VirtualColumn;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeFieldDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeGenericFuncDesc;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFBridge;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFMacro;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Hive's expressions, as the library gets them: a list of nodes, each after its arguments. The
 * library joins such lists into new expressions, and has them built again here to evaluate them.
 */
public final class Expressions {
    /** Past this many nodes in one plan, the rest are described as "unread". */
    private static final int MAX_NODES = 50_000;
    /** Constants after this many arguments, as in a long IN list, are only counted. */
    private static final int MAX_CONSTANTS = 16;

    private final List<ExprNodeDesc> nodes = new ArrayList<>();

    /** An expression, or lists and maps of them, or any plain value. */
    JsonNode describe(Object value) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        if (value instanceof ExprNodeDesc) {
            add(list, (ExprNodeDesc) value);
        } else if (value instanceof Collection) {
            ((Collection<?>) value).forEach(item -> list.add(describe(item)));
        } else if (value instanceof Map) {
            ObjectNode map = list.objectNode();
            new TreeMap<>((Map<?, ?>) value).forEach((key, item) -> map.set(key.toString(), describe(item)));
            return map;
        } else {
            return value instanceof String ? list.textNode((String) value) : list.pojoNode(value);
        }
        return list;
    }

    private static List<ExprNodeDesc> arguments(ExprNodeDesc node) {
        return node.getChildren() == null ? Collections.emptyList() : node.getChildren();
    }

    private static int[] described(List<ExprNodeDesc> arguments) {
        return IntStream.range(0, arguments.size())
            .filter(i -> i < MAX_CONSTANTS || !(arguments.get(i) instanceof ExprNodeConstantDesc)).toArray();
    }

    private void add(ArrayNode list, ExprNodeDesc node) {
        if (node instanceof ExprNodeColumnDesc) {
            list.add(((ExprNodeColumnDesc) node).getColumn());
            return;
        }
        if (nodes.size() >= MAX_NODES) {
            list.addObject().put("kind", "unread");
            return;
        }
        int[] described = described(arguments(node));
        Arrays.stream(described).forEach(i -> add(list, arguments(node).get(i)));
        ObjectNode json = list.addObject().put("id", nodes.size())
            .put("kind", node.getClass().getSimpleName())
            .put("type", node.getTypeInfo() == null ? "" : node.getTypeString())
            .put("arguments", described.length).put("omitted", arguments(node).size() - described.length);
        nodes.add(node);
        if (node instanceof ExprNodeGenericFuncDesc) {
            ExprNodeGenericFuncDesc call = (ExprNodeGenericFuncDesc) node;
            json.put("name", call.getFuncText()).put("cast", FunctionRegistry.isOpCast(node));
            addCalls(json.putArray("calls"), call, false);
        } else if (node instanceof ExprNodeConstantDesc && node.getTypeInfo() instanceof PrimitiveTypeInfo) {
            json.put("value", Objects.toString(((ExprNodeConstantDesc) node).getValue(), null));
        }
    }

    /** The class that a call runs, with its count of arguments; for a macro, all those of its body. */
    private static void addCalls(ArrayNode calls, ExprNodeDesc node, boolean deep) {
        GenericUDF function = node instanceof ExprNodeGenericFuncDesc
            ? ((ExprNodeGenericFuncDesc) node).getGenericUDF() : null;
        if (function instanceof GenericUDFMacro) {
            addCalls(calls.add("macro"), ((GenericUDFMacro) function).getBody(), true);
        } else if (function != null) {
            calls.add((function.getClass() == GenericUDFBridge.class
                ? ((GenericUDFBridge) function).getUdfClassName() : function.getClass().getName())
                + "/" + arguments(node).size());
        }
        arguments(node).stream().filter(argument -> deep).forEach(inner -> addCalls(calls, inner, true));
    }

    /**
     * Builds an expression from the library's list of column names and node ids. The plan's own trees are not
     * changed.
     */
    public ExprNodeDesc build(JsonNode list, Table table) {
        Deque<ExprNodeDesc> built = new ArrayDeque<>();
        for (JsonNode step : list) {
            if (step.isTextual()) {
                FieldSchema column = table.getAllCols().stream()
                    .filter(field -> field.getName().equals(step.asText())).findFirst()
                    .orElse(new FieldSchema(VirtualColumn.FILENAME.getName(), "string", ""));
                built.push(new ExprNodeColumnDesc(TypeInfoUtils.getTypeInfoFromTypeString(column.getType()),
                    column.getName(), null, table.isPartitionKey(column.getName())));
                continue;
            }
            ExprNodeDesc node = nodes.get(step.asInt());
            List<ExprNodeDesc> arguments = new ArrayList<>(arguments(node));
            int[] described = described(arguments);
            ArrayUtils.reverse(described);
            Arrays.stream(described).forEach(i -> arguments.set(i, built.pop()));
            built.push(with(node, arguments));
        }
        return built.pop();
    }

    private static ExprNodeDesc with(ExprNodeDesc node, List<ExprNodeDesc> arguments) {
        if (node instanceof ExprNodeFieldDesc) {
            ExprNodeFieldDesc field = (ExprNodeFieldDesc) node;
            return new ExprNodeFieldDesc(node.getTypeInfo(), arguments.get(0), field.getFieldName(),
                field.getIsList());
        }
        return node instanceof ExprNodeConstantDesc ? node : new ExprNodeGenericFuncDesc(node.getTypeInfo(),
            ((ExprNodeGenericFuncDesc) node).getGenericUDF(), ((ExprNodeGenericFuncDesc) node).getFuncText(),
            arguments);
    }

    /** A copy with each column replaced. Null if a column has no replacement, or a node is unknown. */
    static ExprNodeDesc substitute(ExprNodeDesc node, Function<String, ExprNodeDesc> columns) {
        if (node instanceof ExprNodeColumnDesc) {
            return columns.apply(((ExprNodeColumnDesc) node).getColumn());
        }
        List<ExprNodeDesc> arguments = new ArrayList<>(node == null ? Arrays.asList() : arguments(node));
        arguments.replaceAll(argument -> substitute(argument, columns));
        return !arguments.contains(null) && (node instanceof ExprNodeGenericFuncDesc
            || node instanceof ExprNodeFieldDesc || node instanceof ExprNodeConstantDesc)
            ? with(node, arguments) : null;
    }

    /** The columns that are read, in the order of their first use. */
    public static Map<String, TypeInfo> columns(Collection<ExprNodeDesc> expressions) {
        Map<String, TypeInfo> columns = new LinkedHashMap<>();
        for (ExprNodeDesc node : expressions) {
            if (node instanceof ExprNodeColumnDesc) {
                columns.put(((ExprNodeColumnDesc) node).getColumn(), node.getTypeInfo());
            }
            columns.putAll(columns(arguments(node)));
        }
        return columns;
    }
}
