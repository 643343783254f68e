package ballast.version;

import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;

/** Those of Hive's settings whose constant in {@link ConfVars} has another name in some version. */
public final class Vars {
    public static final ConfVars BYTES_PER_REDUCER =
        HiveConf.getConfVars("hive.exec.reducers.bytes.per.reducer");
    public static final ConfVars COLUMN_STATISTICS = HiveConf.getConfVars("hive.stats.column.autogather");
    public static final ConfVars CONVERT_JOIN = HiveConf.getConfVars("hive.auto.convert.join");
    public static final ConfVars COUNTER_GROUP = HiveConf.getConfVars("hive.counters.group.name");
    public static final ConfVars DEFAULT_PARTITION = HiveConf.getConfVars("hive.exec.default.partition.name");
    public static final ConfVars DYNAMIC_PARTITIONING = HiveConf.getConfVars("hive.exec.dynamic.partition");
    public static final ConfVars DYNAMIC_PARTITIONING_MODE =
        HiveConf.getConfVars("hive.exec.dynamic.partition.mode");
    public static final ConfVars EXEC_PARALLEL = HiveConf.getConfVars("hive.exec.parallel");
    public static final ConfVars INPUT_FORMAT = HiveConf.getConfVars("hive.input.format");
    public static final ConfVars MAP_JOIN_BYTES =
        HiveConf.getConfVars("hive.auto.convert.join.noconditionaltask.size");
    public static final ConfVars MAX_CREATED_FILES = HiveConf.getConfVars("hive.exec.max.created.files");
    public static final ConfVars MAX_PARTITIONS = HiveConf.getConfVars("hive.exec.max.dynamic.partitions");
    public static final ConfVars MAX_PARTITIONS_PER_NODE =
        HiveConf.getConfVars("hive.exec.max.dynamic.partitions.pernode");
    public static final ConfVars MAX_REDUCERS = HiveConf.getConfVars("hive.exec.reducers.max");
    public static final ConfVars MERGE_UNDER = HiveConf.getConfVars("hive.merge.smallfiles.avgsize");
    public static final ConfVars PARTITIONER = HiveConf.getConfVars("hive.mapred.partitioner");
    public static final ConfVars POST_EXEC_HOOKS = HiveConf.getConfVars("hive.exec.post.hooks");
    public static final ConfVars PRE_EXEC_HOOKS = HiveConf.getConfVars("hive.exec.pre.hooks");
    public static final ConfVars QUERY_ID = HiveConf.getConfVars("hive.query.id");
    public static final ConfVars QUERY_REDACTOR_HOOKS =
        HiveConf.getConfVars("hive.exec.query.redactor.hooks");
    public static final ConfVars REDUCERS = HiveConf.getConfVars("mapreduce.job.reduces");
    public static final ConfVars SPLIT_BYTES =
        HiveConf.getConfVars("mapreduce.input.fileinputformat.split.maxsize");

    private Vars() {
    }
}
