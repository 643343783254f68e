package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.metadata.VirtualColumn;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorConverters.Converter;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** The wanted columns of a table, and how a stored record becomes a row of them. */
final class Columns {
    /** All the table's data columns. */
    final StructTypeInfo stored;
    /** The places in {@link #stored} of those that are wanted. */
    final List<Integer> needed = new ArrayList<>();

    private final List<String> names = new ArrayList<>();
    private final List<ObjectInspector> inspectors = new ArrayList<>();
    /** Places in {@link #names}, where partition columns follow the data columns. */
    private final int[] wanted;

    Columns(Table table, List<String> columns) throws IOException {
        List<TypeInfo> types = new ArrayList<>();
        for (FieldSchema field : table.getAllCols()) {
            names.add(field.getName().toLowerCase(Locale.ROOT));
            types.add(TypeInfoUtils.getTypeInfoFromTypeString(field.getType()));
        }
        int data = names.size() - table.getPartCols().size();
        names.add(VirtualColumn.FILENAME.getName().toLowerCase(Locale.ROOT)); // the sampler fills it in
        types.add(TypeInfoFactory.stringTypeInfo);
        stored = (StructTypeInfo) TypeInfoFactory.getStructTypeInfo(
            new ArrayList<>(names.subList(0, data)), new ArrayList<>(types.subList(0, data)));
        wanted = new int[columns.size()];
        for (int i = 0; i < wanted.length; i++) {
            wanted[i] = names.indexOf(columns.get(i).toLowerCase(Locale.ROOT));
            if (wanted[i] < 0) {
                throw new IOException(table.getTableName() + " has no column " + columns.get(i));
            }
            inspectors.add(
                TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(types.get(wanted[i])));
            if (wanted[i] < data && !needed.contains(wanted[i])) {
                needed.add(wanted[i]);
            }
        }
    }

    /**
     * Returns a maker of rows that share nothing with their record. As in Hive, a record's fields
     * are matched by place and converted to the table's types, and missing ones are NULL.
     */
    Function<Object, Object[]> rowMaker(StructObjectInspector record,
        Map<String, String> partition) {
        List<? extends StructField> all = record.getAllStructFieldRefs();
        Object[] constants = new Object[wanted.length];
        StructField[] fields = new StructField[wanted.length];
        Converter[] converters = new Converter[wanted.length];
        for (int i = 0; i < wanted.length; i++) {
            if (!needed.contains(wanted[i])) {
                constants[i] = ObjectInspectorConverters.getConverter(
                    PrimitiveObjectInspectorFactory.javaStringObjectInspector, inspectors.get(i))
                    .convert(partition.get(names.get(wanted[i])));
            } else if (wanted[i] < all.size()) {
                fields[i] = all.get(wanted[i]);
                converters[i] = ObjectInspectorConverters.getConverter(
                    fields[i].getFieldObjectInspector(), inspectors.get(i));
            }
        }
        return data -> {
            Object[] row = constants.clone();
            synchronized (converters) {
                for (int i = 0; i < row.length; i++) {
                    if (fields[i] != null) {
                        row[i] = ObjectInspectorUtils.copyToStandardObject(
                            converters[i].convert(record.getStructFieldData(data, fields[i])),
                            inspectors.get(i), ObjectInspectorCopyOption.WRITABLE);
                    }
                }
            }
            return row;
        };
    }
}
