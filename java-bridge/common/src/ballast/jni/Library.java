package ballast.jni;

import java.io.File;
import java.net.URISyntaxException;

/** libballast.so, which lies beside the jar and is loaded once. */
public final class Library {
    /** Why the library could not be loaded, or null if it was. It is not tried again until a restart. */
    public static final String FAULT = load();

    private Library() {
    }

    private static native String version();

    /**
     * Answers one JSON request. The library asks its questions through the methods {@code serve} and {@code
     * failure} of {@code host}. Returns null if the library ran out of memory.
     */
    public static native byte[] decide(byte[] request, Object host);

    private static String load() {
        File file = null;
        try {
            file = new File(new File(Library.class.getProtectionDomain().getCodeSource()
                .getLocation().toURI()).getParentFile(), "libballast.so");
            if (!file.isFile()) {
                return file + " is missing: copy it beside the jar, and restart HiveServer2";
            }
            System.load(file.getPath());
            String wanted = Library.class.getPackage().getImplementationVersion();
            return version().equals(wanted) ? null : file + " is version " + version()
                + " and the jar is " + wanted + ": install both from one release";
        } catch (URISyntaxException | RuntimeException | LinkageError e) {
            return "cannot load " + (file == null ? "libballast.so" : file) + ": " + e.getMessage();
        }
    }
}
