package ballast.task.writers;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.orc.OrcUtils;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.StringRedBlackTree;
import org.slf4j.LoggerFactory;

/**
 * Speeds up an open ORC file's writer. It puts a {@link HashDictionary} in place of each red-black tree, and
 * a {@link SmallStream} in front of each stream. That is safe between any two rows. What is not recognised
 * stays as it is.
 */
final class OrcTuning {
    /** The classes that hold a file's streams and dictionaries, or hold those that do. */
    private static final Pattern HOLDERS = Pattern.compile(
        "org\\.apache\\.orc\\.impl\\.(writer\\.\\w+TreeWriter|RunLength\\w+Writer(V2)?|BitFieldWriter"
            + "|PhysicalFsWriter)|.*\\.protobuf\\.CodedOutputStream(\\$\\w+)?");
    /**
     * Only the versions of ORC whose holders are all known get small streams. A holder that was missed would
     * write straight to its stream, ahead of the bytes that the small stream holds back.
     */
    private static final boolean SMALL_STREAMS = orcVersion().matches("(1\\.8|2\\.1)\\.\\d+");

    private final Field columns = Members.field(Members.ORC + "WriterImpl", "treeWriter");
    private final Field output = Members.field(Members.ORC + "WriterImpl", "physicalWriter");
    /** By class, the fields to look into. */
    private final Map<Class<?>, Field[]> fields = new HashMap<>();
    private final Set<Object> tuned = Collections.newSetFromMap(new WeakHashMap<>());
    private long dictionaries;
    private long streams;

    OrcTuning() throws ReflectiveOperationException {
    }

    private static String orcVersion() {
        try {
            return String.valueOf(OrcUtils.class.getMethod("getOrcVersion").invoke(null));
        } catch (ReflectiveOperationException e) {
            return "";
        }
    }

    void tune(Object file) throws IllegalAccessException {
        if (!tuned.add(file)) {
            return;
        }
        Map<Object, Object> standIns = new IdentityHashMap<>();
        visit(columns.get(file), standIns);
        Object physical = output.get(file);
        if (SMALL_STREAMS && physical.getClass() == PhysicalFsWriter.class) {
            visit(physical, standIns);
            output.set(file, SmallIndexes.before(physical));
        }
    }

    private void visit(Object holder, Map<Object, Object> standIns) throws IllegalAccessException {
        if (holder instanceof Object[]) {
            for (Object element : (Object[]) holder) {
                visit(element, standIns);
            }
        } else if (holder != null) {
            for (Field field : fields.computeIfAbsent(holder.getClass(), OrcTuning::fieldsOf)) {
                Object value = field.get(holder);
                Object standIn = standIn(value, standIns);
                if (standIn == null) {
                    visit(value, standIns);
                } else {
                    field.set(holder, standIn);
                }
            }
        }
    }

    /** The replacement for a tree or a stream, or null. Holders that share a stream get the same one. */
    private Object standIn(Object value, Map<Object, Object> standIns) throws IllegalAccessException {
        if (value instanceof StringRedBlackTree) {
            Object dictionary = HashDictionary.inPlaceOf(value);
            dictionaries += dictionary == null ? 0 : 1;
            return dictionary;
        }
        if (!SMALL_STREAMS || value == null || value.getClass() != OutStream.class) {
            return null;
        }
        if (!standIns.containsKey(value)) {
            standIns.put(value, SmallStream.before((OutStream) value));
            streams++;
        }
        return standIns.get(value);
    }

    private static Field[] fieldsOf(Class<?> type) {
        Field[] found = !HOLDERS.matcher(type.getName()).matches() ? new Field[0]
            : FieldUtils.getAllFieldsList(type).stream()
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
                .toArray(Field[]::new);
        Field.setAccessible(found, true);
        return found;
    }

    void log() {
        LoggerFactory.getLogger(OrcTuning.class)
            .info("Ballast gave ORC {} hash dictionaries and {} small streams", dictionaries, streams);
    }
}
