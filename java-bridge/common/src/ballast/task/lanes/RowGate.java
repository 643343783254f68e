package ballast.task.lanes;

import ballast.task.vectors.BatchRows;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.ExprNodeColumnDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeConstantDesc;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.serde2.io.HiveBaseCharWritable;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils.ObjectInspectorCopyOption;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.io.BinaryComparable;

/** The gate of a task that is not vectorized. It copies each row, since that may have to wait. */
public final class RowGate extends Gate {
    private static final long serialVersionUID = 1L;
    private static final int ROW_MEMORY = 80;

    private String[] needed;
    private transient StructField[] fields;
    /** For each written column: its place in a held row, or -1 and its constant. */
    private transient int[] places;
    /** For each place in a held row: whether that column goes into the files. A partition key does not. */
    private transient boolean[] data;
    private transient Object[] laneRow;
    private transient ObjectInspector[] inspectors;

    private final class Row implements Rows {
        private final Object[] copy;
        private final Weight weight = new Weight();

        Row(Object[] copy) {
            this.copy = copy;
            for (int i = 0; i < copy.length; i++) {
                weigh(copy[i], data[i], weight);
            }
            weight.memory += ROW_MEMORY;
        }

        @Override
        public void write() throws HiveException {
            laneSink().process(asWritten(copy), 0);
        }

        @Override
        public void shuffle() throws HiveException {
            reduceSink().process(copy, 0);
        }

        @Override
        public Rows keep() {
            return this;
        }

        @Override
        public Weight weight() {
            return weight;
        }
    }

    /** For Kryo. */
    RowGate() {
    }

    /** {@code needed} has the columns that the reduce sink reads. */
    public RowGate(Operator<?> sender, ExprNodeDesc[] written, List<String> needed) {
        super(sender, written);
        this.needed = needed.toArray(new String[0]);
    }

    @Override
    protected void initializeOp(Configuration conf) throws HiveException {
        super.initializeOp(conf);
        fields = Arrays.stream(needed).map(input()::getStructFieldRef).toArray(StructField[]::new);
        List<ObjectInspector> copied = Arrays.stream(fields)
            .map(field -> standard(field.getFieldObjectInspector())).collect(Collectors.toList());
        outputObjInspector =
            ObjectInspectorFactory.getStandardStructObjectInspector(Arrays.asList(needed), copied);
        places = new int[written.length];
        laneRow = new Object[written.length];
        inspectors = new ObjectInspector[written.length];
        for (int i = 0; i < written.length; i++) {
            boolean constant = written[i] instanceof ExprNodeConstantDesc;
            places[i] =
                constant ? -1 : Arrays.asList(needed).indexOf(((ExprNodeColumnDesc) written[i]).getColumn());
            laneRow[i] = constant ? BatchRows.constant(written[i]) : null;
            inspectors[i] =
                constant ? standard(written[i].getWritableObjectInspector()) : copied.get(places[i]);
        }
        data = new boolean[fields.length];
        Arrays.stream(places, 0, firstKey()).filter(place -> place >= 0).forEach(place -> data[place] = true);
    }

    private StructObjectInspector input() {
        return (StructObjectInspector) inputObjInspectors[0];
    }

    private static ObjectInspector standard(ObjectInspector inspector) {
        return ObjectInspectorUtils.getStandardObjectInspector(inspector, ObjectInspectorCopyOption.WRITABLE);
    }

    @Override
    ObjectInspector[] inspectors() {
        return inspectors;
    }

    private Object[] asWritten(Object[] copy) {
        for (int i = 0; i < places.length; i++) {
            if (places[i] >= 0) {
                laneRow[i] = copy[places[i]];
            }
        }
        return laneRow;
    }

    @Override
    public void process(Object row, int tag) throws HiveException {
        Object[] copy = new Object[fields.length];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = ObjectInspectorUtils.copyToStandardObject(input().getStructFieldData(row, fields[i]),
                fields[i].getFieldObjectInspector(), ObjectInspectorCopyOption.WRITABLE);
        }
        Lanes.Way way = find(asWritten(copy));
        lanes.count(way);
        pass(way, new Row(copy));
        checkSpan();
    }

    private static void weigh(Object value, boolean written, Weight weight) {
        if (value instanceof Map) {
            weigh(((Map<?, ?>) value).keySet(), written, weight);
            weigh(((Map<?, ?>) value).values(), written, weight);
        } else if (value instanceof Collection) {
            weight.add(1, 0, written);
            ((Collection<?>) value).forEach(element -> weigh(element, written, weight));
        } else if (value instanceof HiveBaseCharWritable) {
            weigh(((HiveBaseCharWritable) value).getTextValue(), written, weight);
        } else {
            weight.add(1, value == null ? 0 : value instanceof BinaryComparable
                ? Weight.NUMBER_BYTES / 2 + ((BinaryComparable) value).getLength() : Weight.NUMBER_BYTES,
                written);
        }
    }
}
