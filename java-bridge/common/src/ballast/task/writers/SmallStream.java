package ballast.task.writers;

import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.PositionRecorder;
import org.apache.orc.impl.writer.StreamOptions;

/**
 * Stands in front of one of ORC's streams, which takes two whole compression buffers for its first byte.
 * This holds the bytes back while they are few, and meanwhile answers as the stream would. If the stripe
 * ends first, the stream compresses them in buffers of just their size, which gives the same chunk.
 */
final class SmallStream extends OutStream {
    private static final Field SIZE = FieldUtils.getField(OutStream.class, "bufferSize", true);
    private static final Field CODEC = FieldUtils.getField(OutStream.class, "codec", true);
    private static final StreamOptions UNUSED = new StreamOptions(0);
    private static final byte[] NOTHING = {};
    private static final int FIRST_BYTES = 1024;

    private final OutStream stream;
    private final int wholeBuffer;
    private final boolean compresses;
    private byte[] held = NOTHING;
    private int count;
    /** Whether this stripe's bytes have outgrown {@link #held}, so that they go straight to the stream. */
    private boolean passes;

    private SmallStream(OutStream stream) throws IllegalAccessException {
        super(stream, UNUSED, null);
        this.stream = stream;
        wholeBuffer = SIZE.getInt(stream);
        compresses = CODEC.get(stream) != null;
        passes = stream.getBufferSize() > 0;
    }

    static OutStream before(OutStream stream) throws IllegalAccessException {
        return SIZE == null || CODEC == null ? stream : new SmallStream(stream);
    }

    /**
     * Makes room to hold back {@code more} bytes. If that would be too many, it passes all that it holds to
     * the stream, and returns false.
     */
    private boolean makeRoom(int more) throws IOException {
        if (passes) {
            return false;
        }
        if (more > wholeBuffer / 2 - count) {
            pass();
            return false;
        }
        held = Arrays.copyOf(held,
            Math.min(wholeBuffer / 2, Math.max(count + more, Math.max(FIRST_BYTES, 4 * held.length))));
        return true;
    }

    private void pass() throws IOException {
        if (count > 0) {
            stream.write(held, 0, count);
        }
        held = NOTHING;
        count = 0;
        passes = true;
    }

    @Override
    public void write(int value) throws IOException {
        if (count < held.length || makeRoom(1)) {
            held[count++] = (byte) value;
        } else {
            stream.write(value);
        }
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        if (held != NOTHING && length <= held.length - count || makeRoom(length)) {
            System.arraycopy(bytes, start, held, count, length);
            count += length;
        } else {
            stream.write(bytes, start, length);
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            SIZE.setInt(stream, count > 0 ? count : wholeBuffer);
            pass();
            stream.flush();
            SIZE.setInt(stream, wholeBuffer);
        } catch (IllegalAccessException e) {
            throw new IOException(e);
        }
        passes = false;
    }

    @Override
    public void getPosition(PositionRecorder recorder) {
        if (passes) {
            stream.getPosition(recorder);
            return;
        }
        if (compresses) {
            recorder.addPosition(0);
        }
        recorder.addPosition(count);
    }

    /** ORC ends a stripe by this size, so it includes the buffer that the stream would have had. */
    @Override
    public long getBufferSize() {
        return held == NOTHING ? stream.getBufferSize() : wholeBuffer + (compresses ? HEADER_SIZE : 0);
    }

    @Override
    public void changeIv(Consumer<byte[]> modifier) {
        stream.changeIv(modifier);
    }

    @Override
    public void suppress() {
        stream.suppress();
    }
}
