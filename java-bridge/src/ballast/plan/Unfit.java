package ballast.plan;

/** A plan that is not positively recognised, and so is left alone. The message is for the log. */
public final class Unfit extends Exception {
    private static final long serialVersionUID = 1L;

    Unfit(String reason) {
        super(reason, null, false, false);
    }

    static void unless(boolean fit, String reason) throws Unfit {
        if (!fit) {
            throw new Unfit(reason);
        }
    }
}
