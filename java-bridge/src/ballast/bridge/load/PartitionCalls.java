package ballast.bridge.load;

import ballast.bridge.dialect.Bulk;
import ballast.bridge.dialect.Loading;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Serves a MoveTask: asks for the database once, and has the calls of its loaders go in a {@link Convoy}. */
final class PartitionCalls extends StandIn {
    private static final String LOADERS = "hive.load.dynamic.partitions.thread";
    private static final String MOVERS = "hive.mv.files.thread";

    private final Thread task = Thread.currentThread();
    private final Map<List<Object>, Database> databases = new HashMap<>();
    private final Map<String, Bulk> writes = new HashMap<>();
    /** The threads that have called the metastore themselves. */
    private final Set<Thread> callers = new HashSet<>();
    private final Lookup lookup;
    private final Bulk lookups;
    private final Convoy convoy;
    /**
     * How many calls join the convoy after the lookup of an existing partition, and after that of a new one.
     */
    private final int afterOld;
    private final int afterNew;
    private final int loaders;
    private final int movers;

    PartitionCalls(HiveConf conf, Order order, int partitions)
        throws HiveException, MetaException, ReflectiveOperationException {
        super(conf);
        loaders = Math.min(partitions, Math.max(conf.getInt(LOADERS, 1), order.loaders));
        movers = order.movers;
        lookup = new Lookup(order.table);
        lookups = noting(lookup);
        order.calls.forEach(name -> Loading.writes(name, order.table)
            .forEach((method, bulk) -> writes.put(method, noting(bulk))));
        afterOld = order.calls.contains("alter") || order.calls.contains("announce") ? 1 : 0;
        afterNew = order.calls.contains("add") ? 1 : 0;
        convoy = new Convoy(lock, client, loaders, order.patienceMillis);
        convoy.expect(partitions);
    }

    private Bulk noting(Bulk bulk) {
        return (to, calls) -> {
            callers.add(Thread.currentThread());
            return bulk.send(to, calls);
        };
    }

    private int sequels(Object lookedUp) {
        return lookedUp instanceof Partition ? afterOld
            : lookedUp instanceof NoSuchObjectException ? afterNew : 0;
    }

    @Override
    Object answer(Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("getDatabase")) {
            return database(method, arguments);
        }
        // Hive 3 closes what an embedded metastore has opened on each loader, and fails if that is nothing.
        if (name.equals("isLocalMetaStore")) {
            return callers.contains(Thread.currentThread()) && client.isLocalMetaStore();
        }
        if (Thread.currentThread() == task) {
            sizePools();
            Object result = alone(method, arguments);
            int[] names = Loading.lookedUp(arguments, result);
            convoy.expect(names[1] * afterOld - names[0]);
            return result;
        }
        if (name.equals(Lookup.METHOD) && lookup.serves(arguments)) {
            // Otherwise the loader would open a connection of its own. This thread ends with the task.
            Loading.replaceHive(lent);
            return settle(convoy.join(lookups, arguments, this::sequels), method, arguments);
        }
        return settle(writes.containsKey(name) ? convoy.join(writes.get(name), arguments, result -> 0)
            : Convoy.ALONE, method, arguments);
    }

    /**
     * Sets the sizes of Hive's thread pools. Hive reads them from the settings that were last given to
     * Hive.get: the task's, or those of the transaction manager. Other code reads both, so the sizes go into
     * a copy.
     */
    private void sizePools() throws IllegalAccessException {
        if (lent.getConf().getInt(LOADERS, 1) >= loaders) {
            return;
        }
        HiveConf sized = new HiveConf(lent.getConf());
        sized.setInt(LOADERS, loaders);
        if (movers > 0) {
            sized.setInt(MOVERS, Math.min(movers / loaders, sized.getInt(MOVERS, 0)));
        }
        FieldUtils.writeField(lent, "conf", sized, true);
    }

    private Object database(Method method, Object[] arguments) throws Throwable {
        List<Object> name = Arrays.asList(arguments);
        if (databases.get(name) == null) {
            databases.put(name, (Database) alone(method, arguments));
        }
        return databases.get(name) == null ? null : databases.get(name).deepCopy();
    }

    private Object settle(Object answer, Method method, Object[] arguments) throws Throwable {
        if (answer instanceof Throwable) {
            throw (Throwable) answer;
        }
        return answer == Convoy.ALONE ? alone(method, arguments) : answer;
    }

    private Object alone(Method method, Object[] arguments) throws Throwable {
        callers.add(Thread.currentThread());
        return pass(method, arguments);
    }

    @Override
    void finish() {
        convoy.close();
    }
}
