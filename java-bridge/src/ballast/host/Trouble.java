package ballast.host;

/** A failure whose message already names the cause in an admin's terms. */
public final class Trouble extends Exception {
    private static final long serialVersionUID = 1L;

    public Trouble(String cause) {
        super(cause);
    }

    /** The first line of the innermost cause of any failure, or its class alone: it may quote data. */
    public static String describe(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null && root.getCause() != root && !(root instanceof Trouble)) {
            root = root.getCause();
        }
        String text = root instanceof Trouble ? root.getMessage()
            : Site.logsValues() ? root.toString() : root.getClass().getName();
        return text.split("\\R", 2)[0];
    }
}
