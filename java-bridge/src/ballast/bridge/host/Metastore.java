package ballast.bridge.host;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsResult;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.ql.hooks.ReadEntity;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;

/**
 * Answers the library's Thrift calls with the client that Hive would give the statement, so that Kerberos,
 * TLS, doAs and a vendor's catalog such as Glue need nothing more. Hive keeps one client for each thread.
 * This uses that of the decision's thread, which the caller closes: a call that is given up on must not leave
 * its reply in the statement's own client.
 *
 * <p>The tables and partitions that the statement reads are not fetched again: its compiler has them.
 */
final class Metastore {
    private final HiveConf conf;
    private final Collection<ReadEntity> inputs;
    /** By db.table, and by db.table/name. */
    private final Map<String, Table> tables = new HashMap<>();
    private final Map<String, Partition> partitions = new HashMap<>();
    private ThriftHiveMetastore.Processor<ThriftHiveMetastore.Iface> processor;
    private IMetaStoreClient client;

    Metastore(HiveConf conf, Collection<ReadEntity> inputs) {
        this.conf = conf;
        this.inputs = inputs;
    }

    byte[] exchange(byte[] call) throws TException {
        if (processor == null) {
            inputs.forEach(this::note);
            processor = new ThriftHiveMetastore.Processor<>((ThriftHiveMetastore.Iface)
                Proxy.newProxyInstance(ThriftHiveMetastore.class.getClassLoader(),
                    new Class<?>[] {ThriftHiveMetastore.Iface.class}, this::invoke));
        }
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        processor.process(new TBinaryProtocol(new TIOStreamTransport(new ByteArrayInputStream(call))),
            new TBinaryProtocol(new TIOStreamTransport(reply)));
        return reply.toByteArray();
    }

    private void note(ReadEntity input) {
        if (input.getType() == ReadEntity.Type.TABLE && !input.getTable().isTemporary()) {
            tables.put(input.getTable().getFullyQualifiedName(), input.getTable().getTTable());
        } else if (input.getType() == ReadEntity.Type.PARTITION && !input.getTable().isTemporary()) {
            partitions.put(input.getTable().getFullyQualifiedName() + "/" + input.getPartition().getName(),
                input.getPartition().getTPartition());
        }
    }

    IMetaStoreClient client() throws HiveException, MetaException {
        if (client == null) {
            HiveConf own = new HiveConf(conf);
            own.unset("hive.query.id"); // or Hive would keep every reply until the statement ends
            own.unset(ValidTxnList.VALID_TXNS_KEY); // or it would use the session's transaction manager
            client = Hive.get(own).getMSC();
        }
        return client;
    }

    /** The processor would hide the cause of anything but a declared exception. */
    private Object invoke(Object proxy, Method method, Object[] arguments) throws TException {
        try {
            return answer(method.getName(), arguments);
        } catch (NoSuchObjectException e) {
            throw e;
        } catch (TException | HiveException | RuntimeException e) {
            throw new MetaException(Trouble.describe(e));
        }
    }

    @SuppressWarnings({"unchecked", "deprecation"})
    private Object answer(String call, Object[] arguments) throws TException, HiveException {
        switch (call) {
            case "get_all_databases":
                return client().getAllDatabases();
            case "get_all_tables":
                return client().getAllTables((String) arguments[0]);
            case "get_table_objects_by_name_req":
                GetTablesRequest many = (GetTablesRequest) arguments[0];
                return new GetTablesResult(
                    client().getTableObjectsByName(many.getDbName(), many.getTblNames()));
            case "get_table_req":
                GetTableRequest table = (GetTableRequest) arguments[0];
                Table known = tables.get(table.getDbName() + "." + table.getTblName());
                return new GetTableResult(
                    known != null ? known : client().getTable(table.getDbName(), table.getTblName()));
            case "get_partition_names":
                return client().listPartitionNames((String) arguments[0], (String) arguments[1],
                    (Short) arguments[2]);
            case "get_partitions":
                return client().listPartitions((String) arguments[0], (String) arguments[1],
                    (Short) arguments[2]).stream().map(Metastore::trim).collect(Collectors.toList());
            case "get_partitions_by_names":
                return partitions((String) arguments[0], (String) arguments[1], (List<String>) arguments[2])
                    .stream().map(Metastore::trim).collect(Collectors.toList());
            case "get_table_statistics_req":
                return new TableStatsResult(
                    Dialect.statistics(client(), (TableStatsRequest) arguments[0]));
            case "get_partitions_statistics_req":
                return new PartitionsStatsResult(
                    Dialect.statistics(client(), (PartitionsStatsRequest) arguments[0]));
            default:
                throw new MetaException("Ballast does not pass on " + call);
        }
    }

    @SuppressWarnings("deprecation")
    private List<Partition> partitions(String db, String table, List<String> names)
        throws TException, HiveException {
        List<Partition> known = names.stream().map(name -> partitions.get(db + "." + table + "/" + name))
            .collect(Collectors.toList());
        return known.contains(null) ? client().getPartitionsByNames(db, table, names) : known;
    }

    /**
     * Keeps only the values and the parameters. The rest is most of the bytes, and the library never reads
     * it.
     */
    private static Partition trim(Partition whole) {
        Partition partition = new Partition();
        partition.setValues(whole.getValues());
        partition.setParameters(whole.getParameters());
        return partition;
    }
}
