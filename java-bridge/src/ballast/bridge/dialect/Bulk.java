package ballast.bridge.dialect;

import java.util.List;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.thrift.TException;

/** One call to the metastore that does the work of many calls of one method. */
public interface Bulk {
    /**
     * Takes the arguments of each call, and returns each one's result, or the exception that it is to throw.
     * It throws only if it is safe to make the calls again, one by one.
     */
    List<?> send(IMetaStoreClient client, List<Object[]> calls) throws TException;
}
