package ballast.bridge.sample;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hive.common.FileUtils;
import org.apache.hadoop.hive.ql.io.HiveInputFormat;

/** Finds the files that Hive would read in one partition of a plain or insert-only table. */
final class Listing {
    /** A file format. */
    interface Format {
        /** Divides a file into the nodes below it. The file is {@code share} of the whole source. */
        List<Node> open(FileStatus file, double share) throws IOException;
    }

    private Listing() {
    }

    static List<Node> files(Source source, Path partition, Format format) throws IOException {
        FileSystem fs = partition.getFileSystem(source.conf);
        List<FileStatus> files = new ArrayList<>();
        if (fs.exists(partition)) {
            List<Path> deep = new ArrayList<>();
            List<Path> shallow = new ArrayList<>();
            HiveInputFormat.processPathsForMmRead(Collections.singletonList(partition),
                source.conf, source.writeIds, deep, shallow);
            for (Path folder : deep) {
                list(source.budget, fs, folder, true, files);
            }
            for (Path folder : shallow) {
                list(source.budget, fs, folder, false, files);
            }
        }
        Collections.sort(files);
        List<Node> nodes = new ArrayList<>();
        for (FileStatus file : files) {
            nodes.add(Node.file(file, share -> format.open(file, share)));
        }
        return nodes;
    }

    private static void list(Budget budget, FileSystem fs, Path folder, boolean deep,
        List<FileStatus> files) throws IOException {
        budget.visit();
        RemoteIterator<FileStatus> entries = fs.listStatusIterator(folder);
        while (entries.hasNext()) {
            budget.check();
            FileStatus entry = entries.next();
            if (!FileUtils.HIDDEN_FILES_PATH_FILTER.accept(entry.getPath())) {
                continue;
            }
            if (!entry.isDirectory()) {
                files.add(entry);
            } else if (deep) {
                list(budget, fs, entry.getPath(), true, files);
            }
        }
    }
}
