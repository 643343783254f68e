package ballast.bridge.host;

import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsResult;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsResult;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;

/**
 * Answers the library's Thrift calls with Hive's client, set up as the statement's is, so that
 * Kerberos, TLS and doAs need nothing more. It has a connection of its own: a call that is given up
 * on must not leave its reply in the statement's.
 */
final class Metastore implements AutoCloseable {
    private final HiveConf conf;
    private ThriftHiveMetastore.Processor<ThriftHiveMetastore.Iface> processor;
    private IMetaStoreClient client;

    Metastore(HiveConf conf) {
        this.conf = conf;
    }

    byte[] exchange(byte[] call) throws TException {
        if (processor == null) {
            processor = new ThriftHiveMetastore.Processor<>((ThriftHiveMetastore.Iface)
                Proxy.newProxyInstance(ThriftHiveMetastore.class.getClassLoader(),
                    new Class<?>[] {ThriftHiveMetastore.Iface.class}, this::invoke));
        }
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        processor.process(new TBinaryProtocol(new TIOStreamTransport(new ByteArrayInputStream(call))),
            new TBinaryProtocol(new TIOStreamTransport(reply)));
        return reply.toByteArray();
    }

    /** The processor would hide the cause of anything but a declared exception. */
    private Object invoke(Object proxy, Method method, Object[] arguments) throws TException {
        try {
            if (client == null) {
                client = new HiveMetaStoreClient(conf);
            }
            return answer(method.getName(), arguments);
        } catch (NoSuchObjectException e) {
            throw e;
        } catch (TException | RuntimeException e) {
            throw new MetaException(Trouble.describe(e));
        }
    }

    @SuppressWarnings({"unchecked", "deprecation"})
    private Object answer(String call, Object[] arguments) throws TException {
        switch (call) {
            case "get_table_req":
                GetTableRequest table = (GetTableRequest) arguments[0];
                return new GetTableResult(client.getTable(table.getDbName(), table.getTblName()));
            case "get_partition_names":
                return client.listPartitionNames((String) arguments[0], (String) arguments[1],
                    (Short) arguments[2]);
            case "get_partitions_by_names":
                List<Partition> partitions = client.getPartitionsByNames((String) arguments[0],
                    (String) arguments[1], (List<String>) arguments[2]);
                partitions.forEach(Partition::unsetSd); // most of the bytes, and never read
                return partitions;
            case "get_table_statistics_req":
                return new TableStatsResult(
                    Dialect.statistics(client, (TableStatsRequest) arguments[0]));
            case "get_partitions_statistics_req":
                return new PartitionsStatsResult(
                    Dialect.statistics(client, (PartitionsStatsRequest) arguments[0]));
            default:
                throw new MetaException("Ballast does not pass on " + call);
        }
    }

    @Override
    public void close() {
        if (client != null) {
            client.close();
        }
    }
}
