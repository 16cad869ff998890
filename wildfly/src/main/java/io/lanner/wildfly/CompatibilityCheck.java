package io.lanner.wildfly;

import java.io.IOException;
import java.io.InputStream;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Runs as this module's main class in a WildFly that does not have the extension yet. It looks for every member that the
 * extension's code refers to, and ends with 1 after naming those that are missing.
 */
public final class CompatibilityCheck {
    private final Set<String> missing = new TreeSet<>();

    private CompatibilityCheck() {}

    /** Takes the path of the extension's jar. */
    public static void main(String[] arguments) throws IOException {
        CompatibilityCheck check = new CompatibilityCheck();
        check.findPrivateFields();
        try (ZipFile jar = new ZipFile(arguments[0])) {
            for (ZipEntry entry : jar.stream()
                    .filter(file -> file.getName().endsWith(".class"))
                    .toList()) {
                try (InputStream in = jar.getInputStream(entry)) {
                    check.findReferences(new ClassReader(in));
                }
            }
        }
        if (!check.missing.isEmpty()) {
            System.out.println("It lacks " + String.join(", ", check.missing) + ".");
            System.exit(1);
        }
    }

    private void findPrivateFields() {
        for (PrivateField field : PrivateField.values()) {
            try {
                field.find();
            } catch (ReflectiveOperationException | LinkageError e) {
                missing.add(String.valueOf(e.getMessage()));
            }
        }
    }

    private void findReferences(ClassReader code) {
        MethodVisitor references = new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                find(owner, name, descriptor);
            }

            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
                find(owner, name, descriptor);
            }
        };
        code.accept(
                new ClassVisitor(Opcodes.ASM9) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        return references;
                    }
                },
                ClassReader.SKIP_DEBUG);
    }

    private void find(String owner, String name, String descriptor) {
        if (owner.startsWith("java") || owner.startsWith("[")) {
            return;
        }
        String className = owner.replace('/', '.');
        try {
            if (!has(Class.forName(className, false, getClass().getClassLoader()), name + descriptor)) {
                missing.add(className + "." + name);
            }
        } catch (ClassNotFoundException | LinkageError e) {
            missing.add(className);
        }
    }

    private static boolean has(@Nullable Class<?> type, String member) {
        return type != null
                && (membersOf(type).anyMatch(member::equals)
                        || (!member.startsWith("<init>")
                                && (has(type.isInterface() ? Object.class : type.getSuperclass(), member)
                                        || Stream.of(type.getInterfaces()).anyMatch(parent -> has(parent, member)))));
    }

    private static Stream<String> membersOf(Class<?> type) {
        return Stream.of(
                        Stream.of(type.getDeclaredFields())
                                .map(field -> field.getName() + Type.getDescriptor(field.getType())),
                        Stream.of(type.getDeclaredMethods())
                                .map(method -> method.getName() + Type.getMethodDescriptor(method)),
                        Stream.of(type.getDeclaredConstructors())
                                .map(constructor -> "<init>" + Type.getConstructorDescriptor(constructor)))
                .flatMap(members -> members);
    }
}
