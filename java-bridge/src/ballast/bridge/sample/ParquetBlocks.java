package ballast.bridge.sample;

import ballast.bridge.dialect.Dialect;
import ballast.bridge.dialect.Pages;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.io.IOConstants;
import org.apache.hadoop.hive.ql.io.parquet.read.DataWritableReadSupport;
import org.apache.hadoop.hive.ql.io.parquet.serde.ArrayWritableObjectInspector;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.serde2.ColumnProjectionUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReadStore;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.api.InitContext;
import org.apache.parquet.hadoop.api.ReadSupport.ReadContext;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;

/**
 * The Parquet files of one partition. A block is a row group where the needed columns fit the
 * budget or pages have no index, and else the rows of one page of the largest needed column.
 */
final class ParquetBlocks implements Listing.Format {
    private final Source source;
    private final Function<Object, Object[]> rowMaker;

    ParquetBlocks(Source source, PartitionDesc partition) {
        this.source = source;
        Columns columns = source.columns;
        source.conf.set(IOConstants.COLUMNS,
            String.join(",", columns.stored.getAllStructFieldNames()));
        source.conf.set(IOConstants.COLUMNS_TYPES, columns.stored.getAllStructFieldTypeInfos()
            .stream().map(TypeInfo::getTypeName).collect(Collectors.joining(",")));
        source.conf.unset(ColumnProjectionUtils.READ_NESTED_COLUMN_PATH_CONF_STR);
        ColumnProjectionUtils.setReadColumns(source.conf, columns.needed);
        rowMaker = columns.rowMaker(new ArrayWritableObjectInspector(columns.stored),
            partition.getPartSpec());
    }

    @Override
    public List<Node> open(FileStatus status, double share) throws IOException {
        File file = new File(status);
        List<Node> nodes = new ArrayList<>();
        for (BlockMetaData group : file.reader.getRowGroups()) {
            int index = nodes.size();
            source.lengths.add(group);
            nodes.add(Node.branch(group.getRowCount(), part -> file.blocks(group, index, part)));
        }
        return nodes;
    }

    private final class File {
        private final ParquetReadOptions options = HadoopReadOptions.builder(source.conf).build();
        private final InputFile input;
        /** Holds only a view of the file (see Streams), and borrows its codecs for one block at a time. */
        private final ParquetFileReader reader;
        private final FileMetaData meta;
        private final MessageType schema;
        private final RecordMaterializer<ArrayWritable> records;

        File(FileStatus status) throws IOException {
            FileSystem fs = source.metered(status.getPath());
            input = new InputFile() {
                @Override
                public long getLength() {
                    return status.getLen();
                }

                @Override
                public SeekableInputStream newStream() throws IOException {
                    return HadoopStreams.wrap(fs.open(status.getPath(), 0));
                }

                @Override
                public String toString() {
                    return status.getPath().toString();
                }
            };
            reader = ParquetFileReader.open(input, options);
            meta = reader.getFileMetaData();
            DataWritableReadSupport support = new DataWritableReadSupport();
            ReadContext context =
                support.init(new InitContext(source.conf, new HashMap<>(), meta.getSchema()));
            // Hive shifts timestamps to the local zone only if a Java writer shifted them to UTC.
            ConfVars skip = ConfVars.HIVE_PARQUET_TIMESTAMP_SKIP_CONVERSION;
            context.getReadSupportMetadata().put(skip.varname,
                String.valueOf(HiveConf.getBoolVar(source.conf, skip)
                    && !String.valueOf(meta.getCreatedBy()).startsWith("parquet-mr")));
            records = support.prepareForRead(source.conf, meta.getKeyValueMetaData(),
                meta.getSchema(), context);
            // To Hive, no columns means all of them.
            schema = source.columns.needed.isEmpty() ? new MessageType("none")
                : context.getRequestedSchema();
            reader.setRequestedSchema(schema);
        }

        @SuppressWarnings("deprecation") // Hive 3's Parquet deprecates getPath, and later ones do not
        synchronized List<Node> blocks(BlockMetaData group, int index, double share) throws IOException {
            List<ColumnChunkMetaData> chunks = new ArrayList<>(group.getColumns());
            chunks.removeIf(chunk -> !schema.containsPath(chunk.getPath().toArray()));
            long bytes = chunks.stream().mapToLong(ColumnChunkMetaData::getTotalSize).sum();
            long rows = group.getRowCount();
            List<Node> nodes = new ArrayList<>();
            if (chunks.isEmpty()) {
                nodes.add(Node.block(rows, out -> readNulls(rows, out)));
                return nodes;
            }
            Dialect.readParquet(reader, index, source.budget.affords(share, bytes, rows) ? null
                : Collections.max(chunks, Comparator.comparingLong(ColumnChunkMetaData::getTotalSize)))
                .forEach(part -> nodes.add(block(part.getLeft(), bytes * part.getLeft() / Math.max(rows, 1),
                    part.getRight())));
            if (nodes.isEmpty()) {
                nodes.add(block(rows, bytes, () -> readGroup(index)));
            }
            return nodes;
        }

        /** An old Parquet reads only forwards, so this takes a reader of its own. */
        private PageReadStore readGroup(int index) throws IOException {
            ParquetFileReader forwards = ParquetFileReader.open(input, options);
            forwards.setRequestedSchema(schema);
            for (int i = 0; i < index; i++) {
                forwards.skipNextRowGroup();
            }
            return forwards.readNextRowGroup();
        }

        private Node block(long rows, long bytes, Pages wanted) {
            return Node.block(rows, out -> {
                source.budget.admit("a block of Parquet", bytes, rows);
                read(wanted, out);
            });
        }

        private synchronized void read(Pages wanted, Thinner out) throws IOException {
            try {
                PageReadStore pages = wanted.read();
                if (schema.getFields().stream().allMatch(field -> field.isPrimitive()
                    && !field.isRepetition(Type.Repetition.REPEATED))) {
                    readFlat(pages, out);
                } else {
                    readNested(pages, out);
                }
            } finally {
                options.getCodecFactory().release();
            }
        }

        private void readNulls(long rows, Thinner out) throws IOException {
            source.budget.admit("a block of Parquet", 0, rows);
            for (long row = 0; row < rows; row++) {
                if (out.wantsNext()) {
                    out.add(rowMaker.apply(null));
                }
            }
        }

        /** Skips the values of unwanted rows, as converting them is most of the cost. */
        private void readFlat(PageReadStore pages, Thinner out) throws IOException {
            GroupConverter root = records.getRootConverter();
            ColumnReadStore store =
                new ColumnReadStoreImpl(pages, root, schema, meta.getCreatedBy());
            ColumnReader[] columns = schema.getColumns().stream()
                .filter(column -> meta.getSchema().containsPath(column.getPath()))
                .map(store::getColumnReader).toArray(ColumnReader[]::new);
            for (long left = pages.getRowCount(); left > 0; left--) {
                boolean wanted = out.wantsNext();
                if (wanted) {
                    root.start();
                }
                for (ColumnReader column : columns) {
                    ColumnDescriptor type = column.getDescriptor();
                    if (column.getCurrentDefinitionLevel() == type.getMaxDefinitionLevel()) {
                        if (wanted) {
                            column.writeCurrentValueToConverter();
                        } else {
                            column.skip();
                        }
                    }
                    column.consume();
                }
                if (wanted) {
                    root.end();
                    out.add(rowMaker.apply(records.getCurrentRecord()));
                }
            }
        }

        private void readNested(PageReadStore pages, Thinner out) throws IOException {
            RecordReader<ArrayWritable> rows = new ColumnIOFactory(meta.getCreatedBy())
                .getColumnIO(schema, meta.getSchema()).getRecordReader(pages, records);
            for (long left = pages.getRowCount(); left > 0; left--) {
                ArrayWritable record = rows.read();
                if (out.wantsNext()) {
                    out.add(rowMaker.apply(record));
                }
            }
        }
    }
}
