package ballast.task.writers;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Opens the private members of Hive, ORC and Parquet. Each call throws if this build lacks the member. */
final class Members {
    static final String IO = "org.apache.hadoop.hive.ql.io.";
    static final String ORC = "org.apache.orc.impl.";
    static final String PARQUET = "org.apache.parquet.hadoop.";

    private Members() {
    }

    static Field field(String owner, String name) throws ReflectiveOperationException {
        Field field = Class.forName(owner).getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    static Method method(String owner, String name, Class<?>... parameters)
        throws ReflectiveOperationException {
        Method method = Class.forName(owner).getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }

    /**
     * A handle, for a method that is called for every value. All its reference types are erased to Object.
     */
    static MethodHandle handle(String owner, String name, Class<?>... parameters)
        throws ReflectiveOperationException {
        MethodHandle handle = MethodHandles.lookup().unreflect(method(owner, name, parameters));
        return handle.asType(handle.type().erase());
    }
}
