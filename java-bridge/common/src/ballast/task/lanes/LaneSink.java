package ballast.task.lanes;

import ballast.task.attempts.Attempt;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.CompilationOpContext;
import org.apache.hadoop.hive.ql.exec.FileSinkOperator;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;

/**
 * A feeder's copy of the insert's file sink. To Hive it is one more reducer: its files, its commit
 * manifest and its statistics go where theirs do, under a number that none of them has. It is no part
 * of the plan, so only the original sink commits the job.
 */
final class LaneSink {
    final FileSinkOperator operator = new FileSinkOperator(new CompilationOpContext());
    private final JobConf job;
    private final int number;
    private final int attempt;

    LaneSink(FileSinkDesc original, ObjectInspector[] columns, int number, Configuration feeder,
             Reporter reporter) throws HiveException {
        this.number = number;
        attempt = Attempt.number();
        job = new JobConf(feeder);
        job.set(Attempt.ID, feeder.get(Attempt.ID).replaceFirst("\\d+_\\d+$", name(attempt)));
        job.setInt("mapred.task.partition", number);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < columns.length; i++) {
            names.add("_col" + i);
        }
        operator.setConf(unsorted(original));
        operator.setReporter(reporter);
        operator.initialize(job, new ObjectInspector[] {
            ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(columns))});
    }

    private String name(int ofAttempt) {
        return String.format(Locale.ROOT, "%06d_%d", number, ofAttempt);
    }

    /**
     * A copy of the descriptor, for a sink whose rows are not sorted. Hive's own clone() leaves fields out.
     */
    private static FileSinkDesc unsorted(FileSinkDesc original) throws HiveException {
        FileSinkDesc copy = new FileSinkDesc();
        try {
            for (Field field : FieldUtils.getAllFieldsList(FileSinkDesc.class)) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    FieldUtils.writeField(field, copy, FieldUtils.readField(field, original, true), true);
                }
            }
        } catch (IllegalAccessException e) {
            throw new HiveException(e);
        }
        copy.setDpSortState(FileSinkDesc.DPSortState.NONE);
        return copy;
    }

    /**
     * Removes earlier attempts' files from a partition. Of two attempts' files Hive 3 keeps the larger, which
     * may be from the one that failed.
     */
    void removeEarlier(List<String> partition) throws IOException {
        FileSinkDesc desc = operator.getConf();
        Path folder = new Path(Utilities.toTempPath(desc.getDirName()),
            FileUtils.makePartName(desc.getDynPartCtx().getDPColNames(), partition));
        FileSystem files = folder.getFileSystem(job);
        for (FileStatus file : attempt > 0 && files.exists(folder) ? files.listStatus(folder)
            : new FileStatus[0]) {
            for (int earlier = 0; earlier < attempt; earlier++) {
                if (file.getPath().getName().matches(name(earlier) + "(\\..*)?")
                    && !files.delete(file.getPath(), false)) {
                    throw new IOException("Ballast could not remove " + file.getPath());
                }
            }
        }
    }

    /** Only the counters that the reducers have too, so that the job gets no new one. */
    Map<String, Long> counters() {
        Map<String, Long> counters = new HashMap<>(operator.getStats());
        counters.keySet().retainAll(Arrays.asList(
            operator.getCounterName(FileSinkOperator.Counter.RECORDS_OUT), "TOTAL_TABLE_ROWS_WRITTEN"));
        return counters;
    }

    long rows() {
        return operator.getStats().get(operator.getCounterName(FileSinkOperator.Counter.RECORDS_OUT));
    }
}
