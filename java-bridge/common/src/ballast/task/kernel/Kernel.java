package ballast.task.kernel;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.slf4j.LoggerFactory;

/**
 * The C library of native/kernel, which a worker unpacks from the jar and loads once. It works in the
 * arrays that it is given, so there is nothing to free. native/kernel/jni.c explains the arguments.
 */
public final class Kernel {
    /**
     * Why the library could not be loaded, or null if it was. Without it, tasks leave the work to Hive's own
     * operators.
     */
    public static final String FAULT = load();

    private static final String FILE = "libballast-kernel.so";

    private Kernel() {
    }

    static native long put(long[] words, int columns, byte[] text, int textUsed, int place, int first,
                           int shape, Object values, boolean[] nulls, int[] starts, int[] lengths,
                           int[] places, int from, int end);

    public static native int sort(long[] words, int rows, int columns, byte[] text, long[] entries);

    public static native long pack(long[] words, int rows, byte[] kinds, byte[] text, long[] entries,
                                   int from, boolean oneKey, int mostWeight, byte[] out, int at);

    static native long summarize(long[] summaries, long[] pages, int pagesUsed, int[] groups, int shape,
                                 Object values, boolean[] nulls, int[] starts, int[] lengths, int[] places,
                                 int from, int end);

    /** Returns the answer of one of the native methods, or throws if the kernel refused the call. */
    public static long check(long answer) {
        if (answer < 0) {
            throw new IllegalStateException("Ballast's kernel was given a value that lies outside its batch");
        }
        return answer;
    }

    /** Loads a copy of the library from a new folder, since a JVM gives one file to one class loader only. */
    private static String load() {
        try (InputStream packed = Kernel.class.getResourceAsStream(FILE)) {
            Path folder = Files.createTempDirectory("ballast");
            Path copy = folder.resolve(FILE);
            try {
                Files.copy(packed, copy, StandardCopyOption.REPLACE_EXISTING);
                System.load(copy.toAbsolutePath().toString());
            } finally {
                Files.deleteIfExists(copy);
                Files.delete(folder);
            }
            return null;
        } catch (IOException | RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(Kernel.class).warn("Ballast cannot load its kernel on this worker, so "
                + "Hive's own operators shuffle the rows and gather the statistics", e);
            return e.toString();
        }
    }
}
