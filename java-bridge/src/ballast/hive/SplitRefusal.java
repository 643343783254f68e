package ballast.hive;

/** No split plan is safe, or it cannot be applied. The message is for the log. */
final class SplitRefusal extends Exception {
    private static final long serialVersionUID = 1L;

    SplitRefusal(String reason) {
        super(reason, null, false, false);
    }

    static void unless(boolean fine, String reason) throws SplitRefusal {
        if (!fine) {
            throw new SplitRefusal(reason);
        }
    }
}
