package ballast.bridge.sample;

import ballast.bridge.dialect.Dialect;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.lang3.tuple.Pair;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.io.AcidOutputFormat;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.BucketCodec;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.impl.ReaderImpl;
import org.roaringbitmap.RoaringBitmap;

/** One partition of a full ACID table: its current files, and which of their rows are live. */
final class AcidFolder {
    // The places of an ACID event's columns.
    static final int ROW = 5;
    private static final int ORIGINAL_WRITE_ID = 1;
    private static final int BUCKET = 2;
    private static final int ROW_ID = 3;
    private static final int CURRENT_WRITE_ID = 4;
    /** The folder of one write: its first id, and for a delta the last id and perhaps the statement. */
    private static final Pattern WRITE = Pattern.compile("(?:base|delta)_(\\d+)(?:_\\d+_(\\d+))?");

    private final Source source;
    private final Path folder;
    private final OrcBlocks orc;
    private final List<FileStatus> files = new ArrayList<>();
    private final List<FileStatus> unreadDeletes = new ArrayList<>();
    /** Row ids, by write id and bucket. */
    private final Map<List<Long>, RoaringBitmap> deleted = new HashMap<>();

    AcidFolder(Source source, Path folder, PartitionDesc partition) {
        this.source = source;
        this.folder = folder;
        orc = new OrcBlocks(source, partition);
    }

    List<Node> files() throws IOException {
        source.budget.visit();
        FileSystem fs = folder.getFileSystem(source.conf);
        if (fs.exists(folder)) {
            Pair<List<FileStatus>, List<FileStatus>> current =
                Dialect.listAcid(folder, source.conf, source.writeIds);
            addUnlessEmpty(fs, current.getLeft(), files);
            addUnlessEmpty(fs, current.getRight(), unreadDeletes);
        }
        Collections.sort(files);
        List<Node> nodes = new ArrayList<>();
        for (FileStatus file : files) {
            nodes.add(Node.file(file, share -> open(file)));
        }
        return nodes;
    }

    private static void addUnlessEmpty(FileSystem fs, List<FileStatus> found, List<FileStatus> list)
        throws IOException {
        for (FileStatus file : found) {
            if (!file.getPath().getName().endsWith(AcidUtils.DELTA_SIDE_FILE_SUFFIX)
                && AcidUtils.getLogicalLength(fs, file) > 0) {
                list.add(file);
            }
        }
    }

    private List<Node> open(FileStatus status) throws IOException {
        synchronized (deleted) {
            for (FileStatus deletes : unreadDeletes) {
                readDeletes(orc.footer(deletes));
            }
            unreadDeletes.clear();
        }
        ReaderImpl file = orc.footer(status);
        if (!OrcBlocks.holdsEvents(file)) {
            return orc.stripes(file, plainFilter(status));
        }
        return orc.stripes(file, (batch, row, number) -> isCommitted(batch, row)
            && !isDeleted(writer(batch, row), value(batch, ROW_ID, row)));
    }

    private void readDeletes(ReaderImpl file) throws IOException {
        source.budget.admit("the table's deletes", file.getContentLength(), file.getNumberOfRows());
        VectorizedRowBatch batch = file.getSchema().createRowBatch();
        try (RecordReader rows = file.rows(new Reader.Options().useZeroCopy(false))) {
            while (rows.nextBatch(batch)) {
                source.budget.check();
                for (int row = 0; row < batch.size; row++) {
                    if (isCommitted(batch, row)) {
                        deleted.computeIfAbsent(writer(batch, row), key -> new RoaringBitmap())
                            .add(Math.toIntExact(value(batch, ROW_ID, row)));
                    }
                }
            }
        }
    }

    /**
     * A file that was loaded, or that predates the table's conversion, stores no row ids. Hive
     * numbers the rows of each write and bucket across such files, in the order of their names.
     */
    private OrcBlocks.RowFilter plainFilter(FileStatus file) throws IOException {
        List<Long> writer = plainWriter(file.getPath());
        long before = 0;
        if (deleted.containsKey(writer)) {
            for (FileStatus other : files.subList(0, files.indexOf(file))) {
                if (plainWriter(other.getPath()).equals(writer)) {
                    before += orc.footer(other).getNumberOfRows();
                }
            }
        }
        long offset = before;
        return (batch, row, number) -> !isDeleted(writer, offset + number);
    }

    private List<Long> plainWriter(Path file) {
        long writeId = 0;
        int statement = 0;
        for (Path up = file.getParent(); up.depth() > folder.depth(); up = up.getParent()) {
            Matcher name = WRITE.matcher(up.getName());
            if (name.lookingAt()) {
                writeId = Long.parseLong(name.group(1));
                statement = NumberUtils.toInt(name.group(2));
            }
        }
        return Arrays.asList(writeId, (long) BucketCodec.V1.encode(
            new AcidOutputFormat.Options(source.conf).statementId(statement)
                .bucket(AcidUtils.parseBucketId(file))));
    }

    private boolean isCommitted(VectorizedRowBatch batch, int row) {
        return source.writeIds.isWriteIdValid(value(batch, CURRENT_WRITE_ID, row));
    }

    private boolean isDeleted(List<Long> writer, long rowId) {
        RoaringBitmap rowIds = deleted.get(writer);
        return rowIds != null && rowIds.contains(Math.toIntExact(rowId));
    }

    private static List<Long> writer(VectorizedRowBatch batch, int row) {
        return Arrays.asList(value(batch, ORIGINAL_WRITE_ID, row), value(batch, BUCKET, row));
    }

    private static long value(VectorizedRowBatch batch, int column, int row) {
        LongColumnVector vector = (LongColumnVector) batch.cols[column];
        return vector.vector[vector.isRepeating ? 0 : row];
    }
}
