package org.apache.hadoop.hive.ql.exec.tez;

import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.hive.ql.io.IOContextMap;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.tez.runtime.api.ObjectRegistry;

/**
 * Stands in for Hive's class of this name, in the sandbox only. Hive keeps a task's cache and its
 * current input file in statics, because on a cluster a task has a JVM to itself. Two local slots
 * would run on each other's operators, and lose rows with no Ballast at all. Here each task's
 * thread has its own.
 */
public class ObjectCache implements org.apache.hadoop.hive.ql.exec.ObjectCache {
    private static final ThreadLocal<ObjectRegistry> OF_TASK = new InheritableThreadLocal<>();

    private final ObjectRegistry registry = OF_TASK.get();

    public static boolean isObjectRegistryConfigured() {
        return OF_TASK.get() != null;
    }

    /** Hive calls this on a task's thread, as the task starts. */
    public static void setupObjectRegistry(ObjectRegistry ofContainer) {
        OF_TASK.set(ofContainer);
        IOContextMap.setThreadAttemptId("container " + System.identityHashCode(ofContainer));
    }

    /** Hive calls this as a task ends. There is no shared pool to shut down. */
    public static void close() {
    }

    @Override
    public void release(String key) {
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T retrieve(String key) {
        return (T) registry.get(key);
    }

    @Override
    public <T> T retrieve(String key, Callable<T> maker) throws HiveException {
        try {
            if (registry.get(key) == null) {
                registry.cacheForVertex(key, maker.call());
            }
            return retrieve(key);
        } catch (Exception e) {
            throw new HiveException(e);
        }
    }

    @Override
    public <T> Future<T> retrieveAsync(String key, Callable<T> maker) {
        FutureTask<T> task = new FutureTask<>(() -> retrieve(key, maker));
        new Thread(task, "object-cache").start();
        return task;
    }

    @Override
    public void remove(String key) {
        registry.delete(key);
    }
}
