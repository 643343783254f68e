package ballast.version;

import java.util.Arrays;
import org.apache.hive.common.util.HiveVersionInfo;

/** The Hive that Ballast is running in. */
public final class Version {
    public static final String NAME = HiveVersionInfo.getVersion();
    /** Safety rests on how Hive names files and orders its hooks, which only a run can prove. */
    public static final boolean TESTED = Arrays.asList("3.1.3", "4.0.1", "4.1.0", "4.2.0").contains(NAME);
    public static final Dialect DIALECT = new HiveDialect();

    private Version() {
    }
}
