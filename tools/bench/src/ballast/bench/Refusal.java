package ballast.bench;

/** Why the benchmark cannot go on, for a person to read. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
        super(message);
    }
}
