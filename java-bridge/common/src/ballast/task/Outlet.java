package ballast.task;

import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/**
 * An operator in front of a reduce sink that also collects what the sink sends, in place of the shuffle.
 * {@code Packer} is one. A {@code RouteOperator} on the same sink sends its routed rows here.
 */
public interface Outlet extends OutputCollector<HiveKey, BytesWritable> {
    /** Has the reduce sink go on serializing each row's value, as it does in stock Hive. */
    void leaveValues();
}
