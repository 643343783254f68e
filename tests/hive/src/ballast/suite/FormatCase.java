package ballast.suite;

import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One case of tests/formats.json: a way to store a table, and the moves that are allowed with it. */
record FormatCase(String name, String format, String serde, List<String> moves, boolean needsHive4,
                  Map<String, String> table, Map<String, String> serdeProperties,
                  Map<String, String> settings) {
    static List<FormatCase> all() throws IOException {
        List<FormatCase> all = new ArrayList<>();
        for (JsonNode one : new ObjectMapper().readTree(Sandbox.ROOT.resolve("tests/formats.json").toFile())
            .get("cases")) {
            all.add(new FormatCase(one.get("name").asText(), one.get("format").asText(),
                one.get("serde").asText(), List.of(one.get("moves").asText().split(" ")),
                one.has("needs_hive_4"), read(one.path("table")), read(one.path("serde_properties")),
                read(one.path("settings"))));
        }
        return all;
    }

    /** Hive refuses to set a hive.* name that it lacks, unless this is off. */
    static String set(Map<String, String> settings) {
        return "set hive.conf.validation=false;" + settings.entrySet().stream()
            .map(setting -> "set " + setting + ";").collect(Collectors.joining());
    }

    private static Map<String, String> read(JsonNode json) {
        Map<String, String> options = new LinkedHashMap<>();
        json.fields().forEachRemaining(option -> options.put(option.getKey(), option.getValue().asText()));
        return options;
    }

    private static String list(String clause, Map<String, String> options) {
        return options.isEmpty() ? "" : options.entrySet().stream()
            .map(option -> "'" + option.getKey() + "'='" + option.getValue() + "'")
            .collect(Collectors.joining(", ", " " + clause + " (", ")"));
    }

    /** The end of a CREATE TABLE. An Avro table's schema is left as $schema or $url. */
    String storage() {
        return " row format serde '" + serde + "'" + list("with serdeproperties", serdeProperties)
            + " stored as " + (format.equals("text") ? "textfile" : format) + list("tblproperties", table);
    }

    @Override
    public String toString() {
        return format + ", " + name;
    }
}
