package ballast.host;

import java.io.File;
import java.net.URISyntaxException;

/** libballast.so, which lies beside the jar and is loaded once. */
final class Library {
    /** Null once the library is loaded. A failure is final: a restart mends it. */
    private static final String FAULT = load();

    private Library() {
    }

    private static native String version();

    private static native byte[] decide(byte[] request, Host host);

    static byte[] ask(byte[] request, Host host) throws Trouble {
        if (FAULT != null) {
            throw new Trouble(FAULT);
        }
        byte[] reply = decide(request, host);
        if (reply == null) {
            throw new Trouble("the library ran out of memory");
        }
        return reply;
    }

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
