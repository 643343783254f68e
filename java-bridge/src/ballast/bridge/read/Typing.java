package ballast.bridge.read;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.FilterDesc;
import org.apache.hadoop.hive.ql.plan.LateralViewForwardDesc;
import org.apache.hadoop.hive.ql.plan.LimitDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.SelectDesc;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.hadoop.hive.serde2.typeinfo.PrimitiveTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Finds a column whose type is not the one that the next operator expects. Hive makes such a column when it
 * folds {@code CASE WHEN 1 = 1 THEN id ELSE 'x' END} to {@code id}, with no cast. Writers go by the real
 * type, and a shuffle by the expected one.
 */
final class Typing {
    private Typing() {
    }

    /** Null, or the first such column on the way to a file sink, as "int for string". */
    static String mismatch(Graph graph, Operator<?> sink) {
        for (Operator<?> reader : graph.upstream(sink)) {
            for (Operator<?> parent : graph.parents(reader)) {
                SelectDesc select = selectAbove(graph, parent);
                String found = select == null ? null : compare(select, reader.getConf());
                if (found != null) {
                    return found;
                }
            }
        }
        return null;
    }

    /** The select whose columns an operator gives, or null. */
    private static SelectDesc selectAbove(Graph graph, Operator<?> operator) {
        Object desc = operator.getConf();
        if (desc instanceof SelectDesc && !((SelectDesc) desc).isSelStarNoCompute()) {
            return (SelectDesc) desc;
        }
        boolean passes = desc instanceof SelectDesc || desc instanceof FilterDesc || desc instanceof LimitDesc
            || desc instanceof LateralViewForwardDesc;
        return passes && graph.parents(operator).size() == 1
            ? selectAbove(graph, graph.parents(operator).get(0)) : null;
    }

    private static String compare(SelectDesc select, Object reader) {
        List<ExprNodeDesc> given = select.getColList();
        String found = null;
        if (reader instanceof FileSinkDesc) {
            List<TypeInfo> types = columnarTypes((FileSinkDesc) reader);
            for (int i = 0; found == null && i < Math.min(types.size(), given.size()); i++) {
                found = compare(given.get(i), types.get(i));
            }
        }
        for (Map.Entry<String, TypeInfo> column : Expressions.columns(read(reader)).entrySet()) {
            int place = select.getOutputColumnNames().lastIndexOf(column.getKey());
            found = found != null || place < 0 ? found : compare(given.get(place), column.getValue());
        }
        return found;
    }

    /** A constant has the least precision or length that holds it, and a NULL may have no type. */
    private static String compare(ExprNodeDesc given, TypeInfo taken) {
        String real = given.getTypeString();
        boolean fits = !(taken instanceof PrimitiveTypeInfo) || real.equals(taken.getTypeName())
            || "void".equals(real) || given instanceof ExprNodeConstantDesc
            && (((ExprNodeConstantDesc) given).getValue() == null
            || family(real).equals(family(taken.getTypeName())));
        return fits ? null : real + " for " + taken.getTypeName();
    }

    private static String family(String type) {
        return type.replaceAll("\\(.*", "").replace("varchar", "string");
    }

    /**
     * The column types of an ORC or Parquet sink. Another SerDe may have other types than its table, so it
     * gives none.
     */
    private static List<TypeInfo> columnarTypes(FileSinkDesc sink) {
        TableDesc table = sink.getTableInfo();
        boolean known = !Insert.changesRows(sink) && (Columnar.isOrc(table) || Columnar.isParquet(table));
        return known ? TypeInfoUtils.getTypeInfosFromTypeString(
            table.getProperties().getProperty("columns.types", "")) : Collections.emptyList();
    }

    private static List<ExprNodeDesc> read(Object reader) {
        List<ExprNodeDesc> read = new ArrayList<>();
        if (reader instanceof SelectDesc && !((SelectDesc) reader).isSelStarNoCompute()) {
            read.addAll(((SelectDesc) reader).getColList());
        } else if (reader instanceof ReduceSinkDesc) {
            read.addAll(((ReduceSinkDesc) reader).getKeyCols());
            read.addAll(((ReduceSinkDesc) reader).getValueCols());
        } else if (reader instanceof MapJoinDesc && ((MapJoinDesc) reader).getExprs() != null) {
            MapJoinDesc join = (MapJoinDesc) reader; // every other side of a join comes from a reduce sink
            read.addAll(join.getExprs().getOrDefault((byte) join.getPosBigTable(), Collections.emptyList()));
        }
        return read;
    }
}
