package ballast.bridge.base;

import ballast.task.StableSort;
import java.io.File;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.tez.DagUtils;

/**
 * Sends Ballast's jar to a statement's tasks. Hive does so only for a jar in
 * {@code hive.aux.jars.path}, which has none from {@code lib/}, and which a session can replace.
 */
public final class TaskJar {
    static final File JAR =
        FileUtils.toFile(TaskJar.class.getProtectionDomain().getCodeSource().getLocation());

    /** The jars that Hive adds to a Tez job besides the session's. */
    private static final String TEZ_JARS = "tmpjars";
    private static final String TEZ_LOCAL = "tez.local.mode";
    private static final String LOADED = stamp();

    private TaskJar() {
    }

    private static String stamp() {
        return JAR == null || !JAR.isFile() || !JAR.canRead() ? "" : JAR.length() + " " + JAR.lastModified();
    }

    /** Null, or why tasks could not get the classes that this server runs. */
    public static String obstacle() {
        return !LOADED.isEmpty() && LOADED.equals(stamp()) ? null
            : "its jar is not where the server loaded it from, or has been replaced, so tasks could not "
                + "get it: restart HiveServer2";
    }

    /**
     * Whether the engine, too, can load Ballast's classes, and not only Hive's operators. In local mode
     * it runs inside the server, and sees nothing but the server's own class path.
     */
    public static boolean reachesEngine(HiveConf conf) {
        boolean tez = "tez".equals(conf.get("hive.execution.engine"));
        boolean local = tez ? conf.getBoolean(TEZ_LOCAL, Site.engines().getBoolean(TEZ_LOCAL, false))
            : conf.getBoolean("hive.exec.mode.local.auto", false)
                || "local".equals(conf.getTrimmed("mapreduce.framework.name", "local"));
        return !local
            || ClassLoader.getSystemResource(StableSort.class.getName().replace('.', '/') + ".class") != null;
    }

    /**
     * Adds the jar to {@code conf}, the statement's own copy, unless it is named there already. Hive 3 fails
     * on a jar that is in both of its lists.
     */
    public static void send(HiveConf conf, boolean tez) {
        String before = tez ? conf.get(TEZ_JARS) : conf.getAuxJars();
        String jar = new Path(JAR.toURI()).toString();
        if (Stream.concat(Stream.of(StringUtils.defaultString(before).split(",")),
                tez ? Stream.of(DagUtils.getTempFilesFromConf(conf)) : Stream.empty())
            .anyMatch(TaskJar::isNamed)) {
            return;
        }
        String after = StringUtils.isBlank(before) ? jar : before + "," + jar;
        if (tez) {
            conf.set(TEZ_JARS, after);
        } else {
            conf.setAuxJars(after);
        }
    }

    public static boolean isSentToTez(HiveConf conf) {
        return conf.getTrimmedStringCollection(TEZ_JARS).stream().anyMatch(TaskJar::isNamed);
    }

    public static void removeFromTez(HiveConf conf) {
        String[] others = conf.getTrimmedStringCollection(TEZ_JARS).stream().filter(jar -> !isNamed(jar))
            .toArray(String[]::new);
        if (others.length == 0) {
            conf.unset(TEZ_JARS);
        } else {
            conf.setStrings(TEZ_JARS, others);
        }
    }

    private static boolean isNamed(String jar) {
        return JAR != null && StringUtils.isNotBlank(jar)
            && new Path(jar).toUri().getPath().equals(JAR.getPath());
    }
}
