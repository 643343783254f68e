package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;

import ballast.bridge.base.Trouble;
import org.junit.jupiter.api.Test;

class TextTest {
    @Test
    void controlAndDirectionCharactersAreSpeltOut() {
        assertEquals("Zürich\\x1b[2J\\u009b\\u202e\\u2066\\u2028",
            Trouble.visible("Zürich"
                + new String(new int[] {0x1b, '[', '2', 'J', 0x9b, 0x202e, 0x2066, 0x2028}, 0, 8)));
    }
}
