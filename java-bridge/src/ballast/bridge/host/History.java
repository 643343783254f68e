package ballast.bridge.host;

import ballast.bridge.base.Json;
import ballast.bridge.base.Site;
import ballast.bridge.base.Trouble;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * The files of the history, on a file system that all HiveServer2s share. The library gives them their
 * contents. They belong to the server's own user, and no setting of a session has a say in where they are.
 */
final class History {
    /**
     * Names that share their first three digits share a folder. With a limit on each folder's files, that
     * bounds the whole history.
     */
    private static final int FOLDER_DIGITS = 3;
    private static final int MOST_IN_FOLDER = 48;
    private static final int MOST_MERGED = 8;
    private static final int MOST_BYTES = 1 << 20;
    private static final int LISTINGS = 3;
    private static final long PATIENCE_MILLIS = 2000;
    private static final FsPermission PRIVATE = new FsPermission("700");
    /** The file systems that record owners and enforce permissions. An object store only pretends to. */
    private static final List<String> PRIVATE_SCHEMES = Arrays.asList("hdfs", "webhdfs", "swebhdfs", "file");
    /**
     * A file system that hangs ties up at most these 16 threads. Later statements are then refused at once.
     */
    private static final ExecutorService THREADS =
        new ThreadPoolExecutor(0, 16, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), History::newThread);

    private final Path root;
    private final Path folder;
    private final String prefix;
    private final FileSystem files;

    private History(String name) throws IOException, Trouble {
        Trouble.unless(name.matches("[a-z0-9]{4,32}"), "that is no name in the history");
        String chosen = Site.current().getTrimmed("ballast.history.dir", "");
        root = !chosen.isEmpty() ? new Path(chosen)
            : new Path(Site.first().getTrimmed("hive.exec.scratchdir", "/tmp/hive")
                .replaceAll("\\$\\{(system:)?user\\.name}", user()), user() + "/_ballast_history");
        folder = new Path(root, name.substring(0, FOLDER_DIGITS));
        prefix = name + "-";
        files = root.getFileSystem(Server.CONF);
        String scheme = scheme();
        Trouble.unless(PRIVATE_SCHEMES.contains(scheme), "it cannot be kept private on " + scheme
            + ": set ballast.history.dir to a folder on HDFS or a local disk");
    }

    /** The scheme of the file system that really holds the folder, which ViewFS only points to. */
    private String scheme() throws IOException {
        if (!(files instanceof ViewFileSystem)) {
            return files.getUri().getScheme();
        }
        Path made = files.makeQualified(root);
        while (!made.isRoot() && !files.exists(made)) {
            made = made.getParent();
        }
        return files.resolvePath(made).toUri().getScheme();
    }

    private static String user() throws IOException {
        return UserGroupInformation.getLoginUser().getShortUserName();
    }

    /** The thread outlives the session that started it, and must not keep that session's class loader. */
    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "ballast-history");
        thread.setContextClassLoader(HiveConf.class.getClassLoader());
        thread.setDaemon(true);
        return thread;
    }

    /**
     * Serves recall, which reads the files of a name, and remember, which adds a file with the question's
     * text.
     */
    static ObjectNode serve(JsonNode question) throws InterruptedException, ExecutionException, Trouble {
        PrivilegedExceptionAction<ObjectNode> work = () -> {
            History history = new History(question.path("name").asText());
            return question.has("text") ? history.remember(question) : history.recall();
        };
        try {
            Future<ObjectNode> answer = THREADS.submit(() -> UserGroupInformation.getLoginUser().doAs(work));
            return answer.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException | RejectedExecutionException e) {
            throw new Trouble("its file system did not answer within " + PATIENCE_MILLIS + " ms");
        }
    }

    /**
     * Checks that the folders are the server's own, and closes the inner one to others. Whoever owns a
     * folder, or is let in, could read the history or plant files in it. The check is repeated, since a mount
     * may ignore permissions.
     */
    private void keepPrivate() throws IOException, Trouble {
        for (Path path : Arrays.asList(root, folder)) {
            FileStatus status = files.getFileStatus(path);
            Trouble.unless(status.getOwner().equals(user()),
                path + " belongs to another user than HiveServer2's");
            if (path == folder && isOpen(status)) {
                files.setPermission(path, PRIVATE);
                Trouble.unless(!isOpen(files.getFileStatus(path)), path + " cannot be closed to other users");
            }
        }
    }

    private static boolean isOpen(FileStatus status) {
        FsPermission permission = status.getPermission();
        return permission.getGroupAction().or(permission.getOtherAction()) != FsAction.NONE;
    }

    /** The newest first. */
    private List<FileStatus> list() throws IOException {
        List<FileStatus> all = new ArrayList<>(Arrays.asList(files.listStatus(folder)));
        all.removeIf(file -> !file.getPath().getName().matches("[a-z0-9]{4,32}-[-0-9a-f]{36}\\.json"));
        all.sort(Comparator.comparingLong(FileStatus::getModificationTime).reversed());
        return all;
    }

    /** A file that has gone since the listing was merged into a newer one, so the folder is listed again. */
    private ObjectNode recall() throws IOException, Trouble {
        ObjectNode reply = Json.MAPPER.createObjectNode();
        for (int listing = 0; listing < LISTINGS && files.exists(folder); listing++) {
            keepPrivate();
            ArrayNode found = reply.putArray("files");
            boolean whole = true;
            for (FileStatus file : list()) {
                if (file.getPath().getName().startsWith(prefix) && found.size() < MOST_MERGED) {
                    whole &= read(file, found.addObject());
                }
            }
            if (whole) {
                break;
            }
        }
        return reply;
    }

    private boolean read(FileStatus file, ObjectNode json) {
        json.put("name", file.getPath().getName())
            .put("age", System.currentTimeMillis() - file.getModificationTime());
        try (InputStream in = files.open(file.getPath())) {
            byte[] bytes = IOUtils.toByteArray(in, Math.min(file.getLen(), MOST_BYTES));
            if (file.getLen() <= MOST_BYTES) {
                json.put("text", new String(bytes, StandardCharsets.UTF_8));
            }
            return true;
        } catch (IOException e) {
            return !(e instanceof FileNotFoundException);
        }
    }

    private ObjectNode remember(JsonNode question) throws IOException, Trouble {
        byte[] bytes = question.get("text").asText().getBytes(StandardCharsets.UTF_8);
        Trouble.unless(bytes.length <= MOST_BYTES, "its runs take over 1 MB");
        for (Path path : Arrays.asList(root.getParent(), root, folder)) {
            Trouble.unless(path == null || files.exists(path) || files.mkdirs(path, PRIVATE),
                path + " cannot be made");
        }
        keepPrivate();
        try (OutputStream out = files.create(new Path(folder, prefix + UUID.randomUUID() + ".json"), false)) {
            out.write(bytes);
        }
        for (JsonNode name : question.path("replaces")) {
            files.delete(new Path(folder, name.asText()), false);
        }
        List<FileStatus> all = list();
        for (FileStatus old : all.subList(Math.min(all.size(), MOST_IN_FOLDER), all.size())) {
            files.delete(old.getPath(), false);
        }
        return Json.MAPPER.createObjectNode();
    }

    /**
     * The server's files, without the system properties that a session can set. They are read on first use.
     */
    private static final class Server {
        static final Configuration CONF = new Configuration();

        static {
            CONF.setRestrictSystemProperties(true);
            CONF.addResource(Site.first());
        }
    }
}
