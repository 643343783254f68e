package ballast.bridge.base;

import com.fasterxml.jackson.databind.ObjectMapper;

/** All that passes between the bridge and the library is JSON. protocol/ has its schemas. */
public final class Json {
    public static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {
    }
}
