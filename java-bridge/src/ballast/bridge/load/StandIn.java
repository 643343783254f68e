package ballast.bridge.load;

import ballast.bridge.dialect.Loading;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Stands in for the session's metastore client while one task runs, and can answer its calls itself. The
 * task's thread gets a Hive of its own for that time: the session's may be serving another statement, and is
 * not touched.
 */
abstract class StandIn implements InvocationHandler {
    final IMetaStoreClient client;
    final Hive lent;
    final Object lock;

    private final SessionState session = SessionState.get();
    private final Hive own;

    StandIn(HiveConf conf) throws HiveException, MetaException, ReflectiveOperationException {
        own = Hive.get(conf);
        client = own.getMSC();
        Constructor<Hive> maker = Hive.class.getDeclaredConstructor(HiveConf.class, boolean.class);
        maker.setAccessible(true);
        lent = maker.newInstance(conf, false);
        Loading.keepOpen(lent);
        FieldUtils.writeField(lent, "metaStoreClient", Proxy.newProxyInstance(
            IMetaStoreClient.class.getClassLoader(), new Class<?>[] {IMetaStoreClient.class}, this), true);
        // Until Hive 4.2, loaders call through a synchronized wrapper. A loader that waits must release its
        // monitor, so that is the lock.
        Method wrapper = MethodUtils.getAccessibleMethod(Hive.class, "getSynchronizedMSC");
        lock = wrapper == null ? new Object() : wrapper.invoke(lent);
    }

    /** This and {@link #end} must be called on the task's thread. */
    final void begin() {
        Loading.replaceHive(lent);
    }

    final void end() {
        Loading.replaceHive(own);
        synchronized (lock) {
            finish();
        }
    }

    /** This and {@link #finish} are called with {@link #lock} held. */
    abstract Object answer(Method method, Object[] arguments) throws Throwable;

    abstract void finish();

    @Override
    public final Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "close": // the connection is the session's
                return null;
            // A task that ends with an Error leaves this client on its thread. No other session may adopt it.
            case "isSameConfObj":
            case "isCompatibleWith":
                return SessionState.get() == session;
            default:
                synchronized (lock) {
                    return answer(method, arguments);
                }
        }
    }

    final Object pass(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(client, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
