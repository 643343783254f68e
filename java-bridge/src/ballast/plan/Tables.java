package ballast.plan;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Table;

/** The tables that a plan names but has lost. Each is asked of the metastore once. */
public final class Tables {
    private final Map<String, Table> known = new HashMap<>();

    /** Null if it is yet to be created. */
    Table get(String name) throws HiveException {
        if (!known.containsKey(name)) {
            known.put(name, Hive.get().getTable(name, false));
        }
        return known.get(name);
    }
}
