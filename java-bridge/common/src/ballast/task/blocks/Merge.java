package ballast.task.blocks;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.serde2.ByteStream;

/**
 * Puts the rows of a reducer's blocks in order. Tez hands blocks over in the order of their first keys, so
 * when one comes, every row up to its first key can go. The merge thus holds at most one block of each
 * span, however large the bucket. If even those take too much, it writes them to the local disk as one run.
 */
final class Merge implements Closeable {
    /** Once this many runs are on the disk, the next spill merges them all into one. */
    private static final int MOST_FILES = 32;
    /** Rows go to the disk through a batch, which is emptied when it has this many bytes. */
    private static final int MOST_SCRATCH_BYTES = 1 << 20;

    /** How often it has written to the disk. */
    int spills;

    private final PriorityQueue<Run> runs = new PriorityQueue<>();
    private final List<Run> files = new ArrayList<>();
    private final Decoder decoder;
    private final Filler filler;
    private final long mostMemory;
    private final Path folder;
    private long memory;
    private long arrivals;

    Merge(Decoder decoder, Filler filler, long mostMemory, Path folder) {
        this.decoder = decoder;
        this.filler = filler;
        this.mostMemory = mostMemory;
        this.folder = folder;
    }

    void add(Run next) throws IOException, HiveException {
        next.arrival = arrivals++;
        while (!runs.isEmpty() && runs.peek().compareTo(next) < 0) {
            advance();
        }
        runs.add(next);
        memory += next.memory();
        if (memory > mostMemory && runs.size() > files.size() + 1) {
            spill();
        }
    }

    void finish() throws IOException, HiveException {
        while (!runs.isEmpty()) {
            advance();
        }
        filler.flush();
    }

    private void advance() throws IOException, HiveException {
        Run run = runs.peek();
        filler.take(run);
        runs.remove();
        if (run.ready() > 0) {
            runs.add(run);
        } else if (files.remove(run)) {
            run.close();
        } else {
            memory -= run.memory();
        }
    }

    private void spill() throws IOException {
        PriorityQueue<Run> spilt = new PriorityQueue<>(runs);
        runs.clear();
        if (files.size() < MOST_FILES) {
            spilt.removeAll(files);
            runs.addAll(files);
        }
        List<Run> sources = new ArrayList<>(spilt);
        Path file = Files.createTempFile(folder, "ballast", ".rows");
        try {
            long count = write(spilt, file);
            for (Run source : sources) {
                files.remove(source);
                source.close();
            }
            Run run = new Rows(new DataInputStream(new BufferedInputStream(Files.newInputStream(file))),
                count, decoder);
            run.arrival = arrivals++;
            files.add(run);
            runs.add(run);
        } finally {
            Files.delete(file); // the open stream can still read it
        }
        memory = 0;
        spills++;
    }

    private long write(PriorityQueue<Run> sources, Path file) throws IOException {
        Cargo cargo = decoder.cargo;
        int[] places = cargo.places(new boolean[cargo.values()]);
        Encoder encoder = new Encoder(cargo.types(places), places);
        VectorizedRowBatch batch = cargo.batches.createVectorizedRowBatch();
        batch.reset();
        long count = 0;
        long bytes = 0;
        try (DataOutputStream out =
                 new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            for (; !sources.isEmpty(); count++) {
                Run run = sources.remove();
                byte[] key = run.keys;
                int start = run.keyStart;
                int length = run.keyLength;
                run.take(1, batch);
                ByteStream.Output value = encoder.write(batch, batch.size++);
                Rows.write(out, key, start, length, value.getData(), value.getLength());
                if (run.ready() > 0) {
                    sources.add(run);
                }
                bytes += value.getLength();
                if (batch.size == batch.getMaxSize() || bytes > MOST_SCRATCH_BYTES) {
                    batch.reset();
                    bytes = 0;
                }
            }
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        for (Run file : files) {
            file.close();
        }
    }
}
