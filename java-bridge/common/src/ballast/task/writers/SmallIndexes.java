package ballast.task.writers;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.orc.OrcProto;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.impl.writer.StreamOptions;

/**
 * Stands in front of ORC's PhysicalWriter, to save allocating large buffers for small indexes. ORC opens a
 * stream for each column's index as it ends a stripe. If the index is shorter than a compression buffer, this
 * makes the buffers just long enough for it. The compressed bytes are the same.
 */
final class SmallIndexes implements InvocationHandler {
    private final PhysicalWriter file;

    private SmallIndexes(PhysicalWriter file) {
        this.file = file;
    }

    static Object before(Object file) {
        return Proxy.newProxyInstance(PhysicalWriter.class.getClassLoader(),
            new Class<?>[] {PhysicalWriter.class}, new SmallIndexes((PhysicalWriter) file));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (!method.getName().equals("writeIndex")) {
            return call(method, arguments);
        }
        StreamOptions options = file.getStreamOptions();
        int whole = options.getBufferSize();
        int bytes = ((OrcProto.RowIndex.Builder) arguments[1]).build().getSerializedSize();
        options.bufferSize(Math.min(whole, bytes + 1));
        try {
            return call(method, arguments);
        } finally {
            options.bufferSize(whole);
        }
    }

    private Object call(Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(file, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
