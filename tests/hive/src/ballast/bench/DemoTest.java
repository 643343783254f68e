package ballast.bench;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DemoTest {
    @Test
    void everyInsertIsChangedAndEveryTableIsEqual() throws Exception {
        assertTrue(Demo.run(700_000));
    }
}
