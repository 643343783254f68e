package ballast.task;

import org.apache.hadoop.hive.ql.io.HiveKey;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.mapred.OutputCollector;

/** An operator in front of a reduce sink that also takes all that the sink sends, in the shuffle's place. */
public interface Outlet extends OutputCollector<HiveKey, BytesWritable> {
    /** Its records then have their whole rows as values, as Hive made them. */
    void leaveValues();
}
