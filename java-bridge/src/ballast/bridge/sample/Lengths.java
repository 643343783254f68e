package ballast.bridge.sample;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.StructField;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.StringObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.io.Text;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** How long the strings are that a scan reads, by the footers and records that a sample meets anyway. */
final class Lengths {
    private static final int ENOUGH_RECORDS = 2000;

    private final List<String> names;
    /** The places of the measured columns among the table's. */
    private final int[] places;
    private final double[] bytes;
    private final double[] rows;
    /** Read without the lock, so that the readers do not queue for it once there are enough. */
    private volatile int records;

    Lengths(StructTypeInfo stored, List<String> read) {
        names = stored.getAllStructFieldNames();
        places = IntStream.range(0, names.size()).filter(place -> read.contains(names.get(place))
            && stored.getAllStructFieldTypeInfos().get(place).equals(TypeInfoFactory.stringTypeInfo))
            .toArray();
        bytes = new double[names.size()];
        rows = new double[names.size()];
    }

    void add(StructObjectInspector inspector, Object record) {
        if (records < ENOUGH_RECORDS) {
            measure(inspector, record);
        }
    }

    private synchronized void measure(StructObjectInspector inspector, Object record) {
        records++;
        List<? extends StructField> fields = inspector.getAllStructFieldRefs();
        for (int place : places) {
            ObjectInspector kind = place < fields.size() ? fields.get(place).getFieldObjectInspector() : null;
            if (kind instanceof StringObjectInspector) {
                Text text = ((StringObjectInspector) kind)
                    .getPrimitiveWritableObject(inspector.getStructFieldData(record, fields.get(place)));
                bytes[place] += text == null ? 0 : text.getLength();
                rows[place]++;
            }
        }
    }

    /**
     * Takes the lengths from an ORC footer. Only the file's own schema shows where the columns are, since a
     * full ACID table may also have plain files.
     */
    synchronized void add(ReaderImpl file) {
        List<TypeDescription> outer = file.getSchema().getChildren();
        List<TypeDescription> fields =
            OrcBlocks.holdsEvents(file) ? outer.get(AcidFolder.ROW).getChildren() : outer;
        ColumnStatistics[] all = file.getStatistics();
        for (int place : places) {
            int id = fields != null && place < fields.size() ? fields.get(place).getId() : all.length;
            if (id < all.length && all[id] instanceof StringColumnStatistics) {
                bytes[place] += ((StringColumnStatistics) all[id]).getSum();
                rows[place] += file.getNumberOfRows();
            }
        }
    }

    /** Takes the lengths from a Parquet row group. A dictionary makes its column look shorter than it is. */
    synchronized void add(BlockMetaData group) {
        group.getColumns().forEach(chunk -> {
            int place = names.indexOf(chunk.getPrimitiveType().getName());
            if (IntStream.of(places).anyMatch(wanted -> wanted == place)) {
                bytes[place] += chunk.getTotalUncompressedSize();
                rows[place] += group.getRowCount();
            }
        });
    }

    /** The mean of each column that was met. */
    synchronized double[] means() {
        return IntStream.of(places).filter(place -> rows[place] > 0)
            .mapToDouble(place -> bytes[place] / rows[place]).toArray();
    }
}
