package ballast.task.attempts;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;

/**
 * Removes the files that tasks committed under an application master that has since died, where other files
 * have replaced them.
 *
 * <p>A writer that commits under a later master leaves a <em>note</em>, which is an empty file. The name
 * {@code 3_1_8} says that writer 3 committed after 1 restart, when its vertex had 8 tasks. That writer's
 * older files are then left over, and so are those of any task that its vertex no longer has. A task that Tez
 * recovered as finished leaves no note, and keeps its files.
 */
public final class Leftovers {
    /**
     * A name with a writer's number and an attempt's, such as {@code 000003_1000}. It is that of a file of
     * rows, of a manifest, or of the folder of a full ACID writer that does not write in place.
     */
    private static final Pattern ATTEMPTS = Pattern.compile("(\\d+)_(\\d+)(\\..*)?");
    /** The name of a writer's file of row counts. It has no attempt's number: each attempt overwrites it. */
    private static final Pattern COUNTS = Pattern.compile("tmpstats-(\\d+)(_.*)?");

    private final int reducers;
    private final int gates;
    private final Configuration conf;
    private final Map<Integer, Integer> restartsOfWriter = new HashMap<>();
    /** For each {@link #vertex}: the most restarts in any of its notes, and its count of tasks then. */
    private final Map<Integer, int[]> vertices = new HashMap<>();

    Leftovers(Path folder, int reducers, int gates, Configuration conf) throws IOException {
        this.reducers = reducers;
        this.gates = gates;
        this.conf = conf;
        for (FileStatus note : list(folder)) {
            String[] fields = note.getPath().getName().split("_");
            int writer = Integer.parseInt(fields[0]);
            int[] latest = {Integer.parseInt(fields[1]), Integer.parseInt(fields[2])};
            restartsOfWriter.merge(writer, latest[0], Math::max);
            vertices.merge(vertex(writer), latest,
                BinaryOperator.maxBy(Comparator.comparingInt(pair -> pair[0])));
        }
    }

    /** Leaves a writer's note, from its task. If this throws, the attempt must fail. */
    public static void noteCommit(String folder, int writer, Configuration job) throws HiveException {
        Path note =
            new Path(folder, writer + "_" + Attempt.restarts() + "_" + Attempt.tez().getVertexParallelism());
        try {
            note.getFileSystem(job).create(note).close();
        } catch (IOException e) {
            throw new HiveException(e);
        }
    }

    /** The gate whose lanes a writer's number belongs to, or -1 if it is a reducer's. */
    private int vertex(int writer) {
        return writer < reducers ? -1 : (writer - reducers) % gates;
    }

    private boolean isGone(int writer) {
        int[] latest = vertices.get(vertex(writer));
        return latest != null && (writer < reducers ? writer : (writer - reducers) / gates) >= latest[1];
    }

    private boolean isLeftOver(String name) {
        Matcher file = ATTEMPTS.matcher(name);
        if (file.matches()) {
            int writer = Integer.parseInt(file.group(1));
            return isGone(writer) || Integer.parseInt(file.group(2)) / Attempt.PER_MASTER
                < restartsOfWriter.getOrDefault(writer, 0);
        }
        Matcher counts = COUNTS.matcher(name);
        return counts.matches() && isGone(Integer.parseInt(counts.group(1)));
    }

    /**
     * Removes the leftovers of one file sink. Where a table is written in place, removing the manifests is
     * enough: Hive itself removes the files that no manifest names.
     */
    void remove(FileSinkDesc sink) throws IOException {
        if (vertices.isEmpty()) {
            return;
        }
        removeBelow(Utilities.toTempPath(sink.getDirName()));
        if (sink.getTmpStatsDir() != null) {
            removeBelow(new Path(sink.getTmpStatsDir()));
        }
        if (sink.isMmTable() || sink.getWriteType() != AcidUtils.Operation.NOT_ACID) {
            String manifests = Utilities.toTempPath(AcidUtils.baseOrDeltaSubdir(sink.getInsertOverwrite(),
                sink.getTableWriteId(), sink.getTableWriteId(), sink.getStatementId()))
                + (sink.getInsertOverwrite() ? "_" + sink.getStatementId() : "");
            Path table = sink.getDirName();
            for (int keys = StringUtils.countMatches(sink.getStaticSpec(), '='); keys > 0; keys--) {
                table = table.getParent();
            }
            removeBelow(new Path(table, manifests));
        }
    }

    private void removeBelow(Path folder) throws IOException {
        for (FileStatus file : list(folder)) {
            Path path = file.getPath();
            if (!isLeftOver(path.getName())) {
                if (file.isDirectory()) {
                    removeBelow(path);
                }
            } else if (!path.getFileSystem(conf).delete(path, true)) {
                throw new IOException("Ballast could not remove " + path);
            }
        }
    }

    private FileStatus[] list(Path folder) throws IOException {
        try {
            return folder.getFileSystem(conf).listStatus(folder);
        } catch (FileNotFoundException e) {
            return new FileStatus[0];
        }
    }
}
