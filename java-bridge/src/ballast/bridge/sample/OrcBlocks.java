package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorExtractRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.orc.OrcFile;
import org.apache.hadoop.hive.ql.io.orc.OrcInputFormat;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ReaderImpl;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.StreamName;

/**
 * The ORC files of one partition. A block is a stripe where the needed columns fit the budget,
 * and else a row group.
 */
final class OrcBlocks implements Listing.Format {
    interface RowFilter {
        /** Judges {@code row} of a batch, which is row {@code number} of its file. */
        boolean isLive(VectorizedRowBatch batch, int row, long number);
    }

    private static final int ALL_GROUPS = -1;

    private final Source source;
    private final Reader.Options options;
    private final VectorExtractRow extractor = new VectorExtractRow();
    private final StructObjectInspector inspector;
    private final Function<Object, Object[]> rowMaker;

    OrcBlocks(Source source, PartitionDesc partition) {
        this.source = source;
        TypeDescription schema = OrcInputFormat.convertTypeInfo(source.columns.stored);
        options = new Reader.Options(source.conf).schema(schema).isSchemaEvolutionCaseAware(false)
            .include(OrcInputFormat.genIncludedColumns(schema, source.columns.needed))
            .useZeroCopy(false);
        inspector = (StructObjectInspector)
            TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(source.columns.stored);
        rowMaker = source.columns.rowMaker(inspector, partition.getPartSpec());
    }

    /** Reads a file's footer. The reader holds only a view of the file: see {@link Streams}. */
    ReaderImpl footer(FileStatus file) throws IOException {
        // A streaming writer may have left an unfinished tail.
        long length = source.writeIds == null ? file.getLen()
            : AcidUtils.getLogicalLength(file.getPath().getFileSystem(source.conf), file);
        return (ReaderImpl) OrcFile.createReader(file.getPath(), OrcFile.readerOptions(source.conf)
            .filesystem(source.metered(file.getPath())).maxLength(length));
    }

    @Override
    public List<Node> open(FileStatus file, double share) throws IOException {
        return stripes(footer(file), (batch, row, number) -> true);
    }

    List<Node> stripes(ReaderImpl file, RowFilter filter) {
        List<Node> nodes = new ArrayList<>();
        source.lengths.add(file);
        for (StripeInformation stripe : file.getStripes()) {
            nodes.add(Node.branch(stripe.getNumberOfRows(),
                share -> blocks(file, stripe, share, filter)));
        }
        return nodes;
    }

    private List<Node> blocks(ReaderImpl file, StripeInformation stripe, double share,
        RowFilter filter) throws IOException {
        long rows = stripe.getNumberOfRows();
        long bytes = neededBytes(file, stripe);
        long stride = file.getRowIndexStride();
        boolean whole = stride == 0 || stride >= rows || source.budget.affords(share, bytes, rows);
        long step = whole ? rows : stride;
        List<Node> nodes = new ArrayList<>();
        for (long first = 0; first < rows; first += step) {
            int group = whole ? ALL_GROUPS : nodes.size();
            long count = Math.min(step, rows - first);
            nodes.add(Node.block(count, out -> {
                source.budget.admit("a block of ORC", bytes * count / rows, count);
                read(file, stripe, group, filter, out);
            }));
        }
        return nodes;
    }

    private long neededBytes(ReaderImpl file, StripeInformation stripe) throws IOException {
        boolean[] included =
            new SchemaEvolution(file.getSchema(), options.getSchema(), options).getFileIncluded();
        long bytes = 0;
        try (RecordReaderImpl none = rows(file, options.clone().range(0, 0), ALL_GROUPS, 0)) {
            for (OrcProto.Stream stream : none.readStripeFooter(stripe).getStreamsList()) {
                if (stream.getColumn() < included.length && included[stream.getColumn()]
                    && StreamName.getArea(stream.getKind()) == StreamName.Area.DATA) {
                    bytes += stream.getLength();
                }
            }
        }
        return bytes;
    }

    /** A seek would read the columns of the whole stripe. Picking a row group reads only that. */
    private static RecordReaderImpl rows(ReaderImpl file, Reader.Options range, int group,
        long stripeRows) throws IOException {
        return new RecordReaderImpl(file, range) {
            @Override
            protected boolean[] pickRowGroups() throws IOException {
                if (group == ALL_GROUPS) {
                    return null;
                }
                readRowIndex(0, null, null);
                boolean[] picked =
                    new boolean[(int) ((stripeRows - 1) / file.getRowIndexStride()) + 1];
                picked[group] = true;
                return picked;
            }
        };
    }

    /** Whether the file's rows are wrapped in events, as those of a full ACID table are. */
    static boolean holdsEvents(ReaderImpl file) {
        TypeDescription schema = file.getSchema();
        return schema.getCategory() == TypeDescription.Category.STRUCT && schema.getFieldNames().toString()
            .equalsIgnoreCase(SchemaEvolution.createEventSchema(schema).getFieldNames().toString());
    }

    private void read(ReaderImpl file, StripeInformation stripe, int group, RowFilter filter,
        Thinner out) throws IOException {
        boolean events = holdsEvents(file);
        VectorizedRowBatch batch = (events ? SchemaEvolution.createEventSchema(options.getSchema())
            : options.getSchema()).createRowBatch();
        ColumnVector[] vectors =
            events ? ((StructColumnVector) batch.cols[AcidFolder.ROW]).fields : batch.cols;
        try (RecordReaderImpl rows = rows(file, options.clone().range(stripe.getOffset(), 1),
            group, stripe.getNumberOfRows())) {
            for (long number = rows.getRowNumber(); rows.nextBatch(batch); number += batch.size) {
                for (int row = 0; row < batch.size; row++) {
                    if (out.wantsNext() && filter.isLive(batch, row, number + row)) {
                        out.add(rowMaker.apply(record(vectors, row)));
                    }
                }
            }
        }
    }

    private synchronized Object[] record(ColumnVector[] vectors, int row) {
        Object[] record = new Object[vectors.length];
        for (int column : source.columns.needed) {
            record[column] = extractor.extractRowColumn(vectors[column],
                source.columns.stored.getAllStructFieldTypeInfos().get(column),
                inspector.getAllStructFieldRefs().get(column).getFieldObjectInspector(), row);
        }
        return record;
    }
}
