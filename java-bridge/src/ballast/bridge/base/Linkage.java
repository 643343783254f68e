package ballast.bridge.base;

import ballast.bridge.dialect.Dialect;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.hive.ql.exec.Operator;

/**
 * Finds what Ballast's code for tasks needs of Hive, Hadoop and Tez, and this server's build lacks. A task
 * that met such a gap would fail its statement. Each class file says what it {@link Uses}, so no list has
 * to be kept by hand.
 */
public final class Linkage {
    /** The first thing that each part of that code lacks, if any, by the name in a move's {@code needs}. */
    public static final Map<String, String> GAPS = new TreeMap<>();

    private static final String TASK = "ballast/task/";

    static {
        check("router", "routing/RouteOperator", "mends/RowCountOperator", "attempts/RestartOperator",
            "StableSort");
        check("gate", "lanes/VectorGate", "lanes/RowGate", "attempts/RestartOperator");
        check("batches", "writers/BatchOperator", "writers/Batches");
        check("tally", "TallyOperator");
        check("packer", "blocks/Packer", "blocks/Unpacker");
        check("gatherer", Dialect.gathererClass());
    }

    private final ClassLoader loader = Linkage.class.getClassLoader();
    /**
     * The classes that are not read when another uses them: those read already, and four that a task may
     * never load. A gate uses Batches only with the move "batch", and ParquetBatches is for one format.
     * SmallStream and SmallIndexes are used only with versions of ORC that a task recognises by their number.
     */
    private final Set<String> seen = new HashSet<>(Arrays.asList(TASK + "writers/Batches",
        TASK + "writers/ParquetBatches", TASK + "writers/SmallStream", TASK + "writers/SmallIndexes"));
    private final Set<List<String>> found = new HashSet<>();

    private Linkage() {
    }

    private static void check(String part, String... classes) {
        String gap = gap(classes);
        if (gap != null) {
            GAPS.put(part, gap);
        }
    }

    /** Null, or the first thing that these classes, given as paths below ballast/task, cannot find. */
    public static String gap(String... classes) {
        Linkage linkage = new Linkage();
        try {
            // Hive calls this one. Under another signature, ours would silently not be called.
            Operator.class.getDeclaredMethod("closeOp", boolean.class);
            for (String name : classes) {
                linkage.read(TASK + name);
            }
            return null;
        } catch (IOException | ReflectiveOperationException | LinkageError | TypeNotPresentException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private void read(String name) throws IOException, ReflectiveOperationException {
        Uses uses = Uses.of(name, loader);
        for (String used : uses.classes) {
            follow(used);
        }
        for (List<String> member : uses.members) {
            if (found.add(member)) {
                find(member.get(0), member.get(1), member.get(2));
            }
        }
    }

    private Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name.replace('/', '.'), false, loader);
    }

    private void follow(String name) throws IOException, ReflectiveOperationException {
        load(name);
        if (name.startsWith(TASK) && seen.add(name)) {
            read(name);
        }
    }

    /**
     * Looks one member up. One that exists but is private or static gives IllegalAccessException, which is no
     * gap.
     */
    private void find(String owner, String name, String type) throws ReflectiveOperationException {
        if (owner.startsWith("java/") || owner.startsWith("[")) {
            return;
        }
        try {
            if (!type.startsWith("(")) {
                MethodHandles.lookup().findGetter(load(owner), name,
                    MethodType.fromMethodDescriptorString("()" + type, loader).returnType());
            } else if (name.equals("<init>")) {
                MethodHandles.lookup().findConstructor(load(owner),
                    MethodType.fromMethodDescriptorString(type, loader));
            } else {
                MethodHandles.lookup().findVirtual(load(owner), name,
                    MethodType.fromMethodDescriptorString(type, loader));
            }
        } catch (NoSuchMethodException | NoSuchFieldException e) {
            throw new NoSuchMethodException(owner.replace('/', '.') + "." + name);
        } catch (IllegalAccessException e) {
            return;
        }
    }
}
