package ballast.bridge.load;

import ballast.bridge.dialect.Bulk;
import ballast.bridge.dialect.Loading;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.Warehouse;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.thrift.TException;

/** Answers many calls of getPartitionWithAuthInfo with one of getPartitionsByNames. */
final class Lookup implements Bulk {
    static final String METHOD = "getPartitionWithAuthInfo";

    private final Table table;

    Lookup(Table table) {
        this.table = table;
    }

    /** The arguments are the database, the table, the partition's values, the user and the groups. */
    boolean serves(Object[] call) {
        return call.length == 5 && table.getDbName().equals(call[0]) && table.getTableName().equals(call[1]);
    }

    /**
     * Some calls are left for their own threads to make. The metastore's database may take two names for one,
     * as MySQL and Derby do 'a' and 'a ', and Hive's own call must decide what that means. And a partition
     * may be missing only because the client is not Hive's: Glue's leaves out what it could not fetch in
     * time, and Hive would then replace that partition's files.
     */
    @Override
    public List<?> send(IMetaStoreClient client, List<Object[]> calls) throws TException {
        List<String> names = new ArrayList<>();
        for (Object[] call : calls) {
            names.add(Warehouse.makePartName(table.getPartCols(),
                ((List<?>) call[2]).stream().map(String.class::cast).collect(Collectors.toList())));
        }
        Map<String, Partition> found = new HashMap<>();
        for (Partition one : Loading.getPartitions(client, table, names)) {
            found.put(Warehouse.makePartName(table.getPartCols(), one.getValues()), one);
        }
        if (!names.containsAll(found.keySet())) {
            return Collections.nCopies(calls.size(), Convoy.ALONE);
        }
        boolean complete = client.toString().startsWith("org.apache.hadoop.hive.");
        return names.stream().map(name -> found.containsKey(name) ? found.get(name)
            : complete && !name.endsWith(" ") ? new NoSuchObjectException(name) : Convoy.ALONE)
            .collect(Collectors.toList());
    }
}
