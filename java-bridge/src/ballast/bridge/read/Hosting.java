package ballast.bridge.read;

import ballast.bridge.base.KernelFaults;
import ballast.bridge.base.Linkage;
import ballast.bridge.base.Site;
import ballast.bridge.base.TaskJar;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hive.common.util.HiveVersionInfo;

/** The `hive` of a request: this server, and those of its settings that the library asks for. */
public final class Hosting {
    private Hosting() {
    }

    public static void describe(ObjectNode json, HiveConf conf, JsonNode wanted) {
        SessionState session = SessionState.get();
        json.put("version", HiveVersionInfo.getVersion()).put("database", session.getCurrentDatabase())
            .put("jar_fault", TaskJar.obstacle()).put("engine_loads_jar", TaskJar.reachesEngine(conf))
            .put("kernel_failed", KernelFaults.isRecent()).putPOJO("lacks", Linkage.GAPS);
        ObjectNode settings = json.putObject("settings");
        List<String> prefixes = new ArrayList<>();
        for (JsonNode item : wanted) {
            String name = item.asText();
            if (name.endsWith("*")) {
                prefixes.add(StringUtils.chop(name));
                continue;
            }
            settings.putObject(name).put("value", value(conf, name))
                .put("session", value(session.getConf(), name)).put("site", value(Site.first(), name))
                .put("known", HiveConf.getConfVars(name) != null).put("engine", Site.engines().get(name))
                .put("set", session.getOverriddenConfigurations().containsKey(name));
        }
        Formats.describeSettings(json.putObject("format_settings"), conf, prefixes.toArray(new String[0]));
    }

    /** A setting's value, or else Hive's default for it, which the admin's files lack. */
    private static String value(Configuration conf, String name) {
        HiveConf.ConfVars known = HiveConf.getConfVars(name);
        return known == null ? conf.get(name) : HiveConf.getVarWithoutType(conf, known);
    }
}
