package ballast.bridge.base;

import java.net.URL;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;

/** The admin's settings: the server's files, without system properties, which a session can set. */
public final class Site {
    private static final List<URL> FILES = Stream.of(HiveConf.getHiveSiteLocation(),
        HiveConf.getHiveServer2SiteLocation()).filter(Objects::nonNull).collect(Collectors.toList());

    private static Configuration first;
    private static Configuration current;
    private static String currentStamp;
    private static volatile boolean logsValues = true;

    private Site() {
    }

    /**
     * The settings as the files are now. Throws while a file is not well-formed, and Ballast then keeps out.
     */
    public static Configuration current() {
        return read(FILES.stream().map(FileUtils::toFile).filter(Objects::nonNull)
            .map(file -> file.lastModified() + " " + file.length()).collect(Collectors.joining(" ")));
    }

    /** The settings as they were first read. Hive goes on using those until it restarts. */
    public static synchronized Configuration first() {
        return first == null ? current() : first;
    }

    /** What Hadoop's and Tez's own files say. They are read once, on first use. */
    public static Configuration engines() {
        return Engines.FILES;
    }

    /**
     * Whether ballast.log.values allows values in logs, by the files as last read. If it is set, anything but
     * "true" is a no, so that a typing error hides values.
     */
    public static boolean logsValues() {
        return logsValues;
    }

    private static synchronized Configuration read(String stamp) {
        if (!stamp.equals(currentStamp)) {
            Configuration site = new Configuration(false);
            site.setRestrictSystemProperties(true);
            FILES.forEach(site::addResource);
            logsValues = site.getTrimmed("ballast.log.values", "").matches("(?i)true|");
            first = first == null ? site : first;
            current = site;
            currentStamp = stamp;
        }
        return current;
    }

    private static final class Engines {
        static final Configuration FILES = new Configuration(false);

        static {
            FILES.addResource("mapred-site.xml");
            FILES.addResource("tez-site.xml");
            FILES.addResource("capacity-scheduler.xml");
        }
    }
}
