package ballast.suite;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test of split plans, with a rig of its own. */
abstract class SplitCase {
    static final String INSERT = "INSERT OVERWRITE TABLE sp_t PARTITION (k) ";

    SplitRig rig;

    @BeforeEach
    void connect() throws Exception {
        rig = new SplitRig();
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }
}
