package ballast.bridge.sample;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.plan.PartitionDesc;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.util.LineReader;

/**
 * The text files of one partition. A block is a range of bytes, and owns the lines that start in
 * it, so that long and short lines have the same chance. A compressed file is a single block.
 */
final class TextBlocks implements Listing.Format {
    private static final int MIN_BLOCK = 512;
    /** On a slow store, one read of this size gets a block and the rest of its last line. */
    private static final int MAX_BUFFER = 16 << 10;
    /** A source that fits the budget is cut into at most about this many blocks. */
    private static final int LARGE_BLOCKS = 128;
    /**
     * A sample of few positions gets larger blocks, but the budget still holds this many blocks for each
     * position.
     */
    private static final long LEAST_BLOCKS_PER_POSITION = 8;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final Source source;
    private final Records records;
    private final int headerLines;
    private final int footerLines;
    /** Null for any of CR, LF and CRLF. */
    private final byte[] delimiter;

    TextBlocks(Source source, PartitionDesc partition) throws IOException {
        this.source = source;
        records = new Records(source, partition);
        headerLines = Utilities.getHeaderCount(partition.getTableDesc());
        footerLines = Utilities.getFooterCount(partition.getTableDesc(), source.conf);
        String custom = source.conf.get("textinputformat.record.delimiter");
        delimiter = custom == null ? null : custom.getBytes(StandardCharsets.UTF_8);
    }

    @Override
    public List<Node> open(FileStatus status, double share) throws IOException {
        long length = status.getLen();
        File file = new File(status.getPath());
        List<Node> nodes = new ArrayList<>();
        if (file.codec != null) {
            nodes.add(Node.block(length, out -> {
                source.budget.admit("compressed text, which can only be read whole,", length, 0);
                file.read(0, Long.MAX_VALUE, out);
            }));
        } else {
            // A small block is read with the parts of lines at its ends. Half the budget is left for those.
            long blocks = source.budget.affords(share, length, 0) ? LARGE_BLOCKS
                : Math.min(2 * Survey.POSITIONS, LEAST_BLOCKS_PER_POSITION * source.budget.positions);
            nodes.add(Node.range(0, length, Math.max(MIN_BLOCK, source.budget.bytes / blocks),
                (start, end) -> out -> {
                    source.budget.admit("a block of text", end - start, 0);
                    file.read(start, end, out);
                }));
        }
        return nodes;
    }

    private final class File {
        private final Path path;
        private final FileSystem fs;
        private final CompressionCodec codec;
        private long headerEnd = -1;

        File(Path path) throws IOException {
            this.path = path;
            fs = source.metered(path);
            codec = source.codecs.getCodec(path);
        }

        void read(long start, long end, Thinner out) throws IOException {
            long first = Math.max(start, headerEnd());
            if (first >= end) {
                return;
            }
            // Backing up over a delimiter finds a line that starts exactly at the block's start.
            long position = codec != null ? 0
                : Math.max(0, first - (delimiter == null ? 1 : delimiter.length));
            try (LineReader lines = lines(position, source.slow ? MAX_BUFFER : (end - start) / 16)) {
                Text line = new Text();
                int length = 1;
                while (position < first && length > 0) {
                    length = lines.readLine(line, 0, (int) Math.min(end - position, 1 << 30));
                    position += length;
                }
                // A line is known not to be of the footer once enough lines have followed it.
                Deque<Text> held = new ArrayDeque<>();
                int beyond = 0;
                // A small compressed file can hold a line that would fill the server's heap.
                int longest = (int) Math.min(source.budget.bytes, 1 << 30);
                while (position < end || beyond++ < footerLines) {
                    length = lines.readLine(line, longest, longest);
                    if (length == 0) {
                        break;
                    } else if (length >= longest) {
                        throw new IOException("a line is longer than the budget of " + longest + " bytes");
                    }
                    held.add(position == 0 ? withoutMark(line) : line);
                    position += length;
                    if (held.size() <= footerLines) {
                        line = new Text();
                    } else {
                        line = held.remove();
                        offer(line, out);
                    }
                }
            }
        }

        private synchronized long headerEnd() throws IOException {
            if (headerEnd < 0 && headerLines > 0) {
                headerEnd = 0;
                try (LineReader lines = lines(0, 0)) {
                    for (int i = 0; i < headerLines; i++) {
                        headerEnd += lines.readLine(new Text(), 0);
                    }
                }
            }
            return headerEnd;
        }

        private LineReader lines(long position, long buffer) throws IOException {
            FSDataInputStream raw = fs.open(path, 0);
            raw.seek(position);
            InputStream in = codec == null ? raw : codec.createInputStream(raw);
            return new LineReader(in, (int) Math.max(MIN_BLOCK / 4, Math.min(MAX_BUFFER, buffer)),
                delimiter);
        }
    }

    private static Text withoutMark(Text line) {
        byte[] bytes = line.copyBytes();
        int mark = BYTE_ORDER_MARK.length;
        if (Arrays.equals(Arrays.copyOf(bytes, mark), BYTE_ORDER_MARK)) {
            line.set(bytes, mark, bytes.length - mark);
        }
        return line;
    }

    private void offer(Text line, Thinner out) throws IOException {
        if (out.wantsNext()) {
            out.add(records.read(line));
        }
    }
}
