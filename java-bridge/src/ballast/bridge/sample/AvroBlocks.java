package ballast.bridge.sample;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.rmi.server.UID;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.BufferedFSInputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.hive.serde2.avro.AvroGenericRecordWritable;

/**
 * The Avro files of one partition. A block of the sample is a range of bytes, and has the rows of the Avro
 * blocks that start in it.
 */
final class AvroBlocks implements Listing.Format {
    /** Twice what Avro writes by default, so that nearly every range has rows. */
    private static final int BLOCK = 128 << 10;
    private static final int BUFFER = 32 << 10;
    private static final int LONGEST_NUMBER = 10;
    /** The most that deflate can make of one byte. */
    private static final int DEFLATE_GROWTH = 1032;

    private final Source source;
    private final Records records;

    AvroBlocks(Source source, PartitionDesc partition) throws IOException {
        this.source = source;
        records = new Records(source, partition);
    }

    @Override
    public List<Node> open(FileStatus file, double share) throws IOException {
        FileSystem fs = source.metered(file.getPath());
        UID reader = new UID(); // the SerDe compares schemas once for each reader's id
        return new ArrayList<>(Collections.singleton(Node.range(0, file.getLen(), BLOCK, (start, end) ->
            out -> {
            source.budget.admit("a block of Avro", end - start, 0);
            read(new Input(fs.open(file.getPath(), 0), file.getLen()), reader, start, end, out);
        })));
    }

    private void read(Input input, UID reader, long start, long end, Thinner out) throws IOException {
        try (DataFileReader<GenericRecord> file = new DataFileReader<>(input, new GenericDatumReader<>())) {
            AvroGenericRecordWritable record = new AvroGenericRecordWritable();
            record.setFileSchema(file.getSchema());
            record.setRecordReaderID(reader);
            String codec = Objects.toString(file.getMetaString(DataFileConstants.CODEC), "null");
            long checked = -1;
            for (file.sync(start); !file.pastSync(end);) {
                if (file.previousSync() != checked) {
                    checked = file.previousSync();
                    input.checkBlock(checked, codec, source.budget.bytes);
                }
                if (!file.hasNext()) {
                    break;
                }
                record.setRecord(file.next(record.getRecord()));
                if (out.wantsNext()) {
                    out.add(records.read(record));
                }
            }
        }
    }

    private static final class Input extends FSDataInputStream implements SeekableInput {
        private final long length;

        Input(FSDataInputStream file, long length) {
            super(new BufferedFSInputStream((FSInputStream) file.getWrappedStream(), BUFFER));
            this.length = length;
        }

        /**
         * Refuses a block that is too large. Avro would allocate as much memory as the block claims to have,
         * and then as much as it unpacks to.
         */
        void checkBlock(long position, String codec, long most) throws IOException {
            byte[] head = new byte[3 * LONGEST_NUMBER];
            read(position, head, 0, head.length);
            ByteArrayInputStream rest = new ByteArrayInputStream(head);
            Decoder numbers = DecoderFactory.get().directBinaryDecoder(rest, null);
            numbers.readLong(); // skips the count of records
            long packed = numbers.readLong();
            long start = position + head.length - rest.available();
            if (packed > most || unpacked(codec, start, packed, numbers, most) > most) {
                throw new IOException("a block of Avro is larger than the budget of " + most + " bytes");
            }
        }

        /** A bound on a block's unpacked bytes. Counting stops once they pass {@code most}. */
        private long unpacked(String codec, long start, long packed, Decoder head, long most)
            throws IOException {
            switch (codec) {
                case "null":
                    return packed;
                case "snappy": // it starts with its unpacked size, whose lowest bit Avro reads as a sign
                    return 2L * Math.abs((long) head.readInt()) + 1;
                case "deflate":
                    return packed * DEFLATE_GROWTH <= most ? packed * DEFLATE_GROWTH
                        : inflate(start, (int) packed, most);
                default:
                    throw new IOException("Avro that is compressed with " + codec + " is not sampled");
            }
        }

        private long inflate(long start, int packed, long most) throws IOException {
            byte[] block = new byte[packed];
            readFully(start, block);
            Inflater inflater = new Inflater(true);
            try (InputStream rows = new InflaterInputStream(new ByteArrayInputStream(block), inflater)) {
                return IOUtils.skip(rows, most + 1);
            } finally {
                inflater.end();
            }
        }

        @Override
        public long tell() throws IOException {
            return getPos();
        }

        @Override
        public long length() {
            return length;
        }
    }
}
