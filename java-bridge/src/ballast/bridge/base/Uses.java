package ballast.bridge.base;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The classes, fields and methods that one class file uses. Names are as the JVM spells them: a/b/C. */
final class Uses extends ClassVisitor {
    final Set<String> classes = new LinkedHashSet<>();
    /** Each is its class, its name and its descriptor. */
    final Set<List<String>> members = new LinkedHashSet<>();

    private Uses() {
        super(Opcodes.ASM9);
    }

    static Uses of(String name, ClassLoader loader) throws IOException {
        Uses uses = new Uses();
        try (InputStream in = loader.getResourceAsStream(name + ".class")) {
            new ClassReader(in).accept(uses, ClassReader.SKIP_DEBUG);
        }
        return uses;
    }

    /** Adds the class names in an array from ASM, which may be null, and may hold other things than names. */
    private void addClasses(Object[] names) {
        for (int i = 0; names != null && i < names.length; i++) {
            if (names[i] instanceof String) {
                classes.add((String) names[i]);
            }
        }
    }

    private void addMember(String owner, String name, String descriptor) {
        classes.add(owner);
        members.add(Arrays.asList(owner, name, descriptor));
    }

    /** A class literal, or the method behind a lambda or a method reference. */
    private void addConstant(Object constant) {
        if (constant instanceof Handle) {
            Handle handle = (Handle) constant;
            addMember(handle.getOwner(), handle.getName(), handle.getDesc());
        } else if (constant instanceof Type && ((Type) constant).getSort() != Type.METHOD) {
            classes.add(((Type) constant).getInternalName());
        }
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent,
                      String[] interfaces) {
        classes.add(parent);
        addClasses(interfaces);
    }

    @Override
    public void visitInnerClass(String name, String outer, String simpleName, int access) {
        addClasses(new String[] {name, outer});
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature,
                                     String[] exceptions) {
        addClasses(exceptions);
        return new Code();
    }

    private final class Code extends MethodVisitor {
        Code() {
            super(Opcodes.ASM9);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            addMember(owner, name, descriptor);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor,
                                    boolean isInterface) {
            addMember(owner, name, descriptor);
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle factory,
                                           Object... arguments) {
            Arrays.stream(arguments).forEach(Uses.this::addConstant);
        }

        @Override
        public void visitLdcInsn(Object constant) {
            addConstant(constant);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            classes.add(type);
        }

        @Override
        public void visitMultiANewArrayInsn(String type, int dimensions) {
            classes.add(type);
        }

        @Override
        public void visitTryCatchBlock(Label start, Label end, Label handler, String caught) {
            addClasses(new String[] {caught});
        }

        /** The JVM may load the classes of variables as it verifies the code. */
        @Override
        public void visitFrame(int kind, int localCount, Object[] locals, int stackCount, Object[] stack) {
            addClasses(locals == null ? null : Arrays.copyOf(locals, localCount));
            addClasses(stack == null ? null : Arrays.copyOf(stack, stackCount));
        }
    }
}
