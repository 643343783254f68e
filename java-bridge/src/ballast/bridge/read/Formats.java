package ballast.bridge.read;

import ballast.bridge.base.Site;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.plan.TableDesc;
import org.apache.orc.OrcConf;

/** What can reach a file's writer: its classes, the table's properties and the session's settings. */
final class Formats {
    /** These options choose which code runs, so their values are sent. Any other value may be a password. */
    private static final List<String> CHOICES = Arrays.asList("orc.compress",
        "hive.exec.orc.default.compress", "parquet.compression", "parquet.writer.version",
        "avro.output.codec", "mapreduce.output.fileoutputformat.compress.codec");
    private static final Map<String, String> ORC_DEFAULTS = new HashMap<>();

    static {
        for (OrcConf option : OrcConf.values()) {
            ORC_DEFAULTS.put(option.getAttribute(), String.valueOf(option.getDefaultValue()));
            ORC_DEFAULTS.put(option.getHiveConfName(), String.valueOf(option.getDefaultValue()));
        }
    }

    private Formats() {
    }

    /**
     * Describes the table as the file sink has it. That includes the SerDe's properties, and works for a
     * table that is yet to be created.
     */
    static void describeWriter(ObjectNode json, TableDesc table) {
        Properties all = table.getProperties();
        ObjectNode properties = json.put("input_format", table.getInputFileFormatClassName())
            .put("output_format", table.getOutputFileFormatClassName())
            .put("serde", table.getSerdeClassName()).putObject("properties");
        new TreeSet<>(all.stringPropertyNames())
            .forEach(name -> put(properties, name, all.getProperty(name)));
    }

    /** The settings that start with one of the prefixes, less those that have their default. */
    static void describeSettings(ObjectNode json, HiveConf conf, String[] prefixes) {
        Map<String, String> found = new TreeMap<>();
        for (Configuration source : Arrays.asList(Site.engines(), conf)) {
            for (Map.Entry<String, String> setting : source) {
                if (StringUtils.startsWithAny(setting.getKey(), prefixes)) {
                    found.put(setting.getKey(), setting.getValue());
                }
            }
        }
        found.forEach((name, value) -> {
            HiveConf.ConfVars known = HiveConf.getConfVars(name);
            String usual = known != null ? StringUtils.defaultString(known.getDefaultValue())
                : ORC_DEFAULTS.get(name);
            if (!value.trim().equalsIgnoreCase(usual)) {
                put(json, name, value);
            }
        });
    }

    private static void put(ObjectNode json, String name, String value) {
        json.put(name, CHOICES.contains(name) ? value.trim() : null);
    }
}
