package ballast.suite;

import ballast.sandbox.Sandbox;
import org.junit.jupiter.api.AfterAll;

/** A test on a Hive that its class starts for itself, and that ends with the class. */
abstract class OwnServerCase extends HiveCase {
    /** Set by each class before its tests. One field serves all, as classes run one at a time. */
    static Sandbox server;

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @Override
    Sandbox sandbox() {
        return server;
    }
}
