package io.lanner.payara;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.Modifier;
import javassist.NotFoundException;
import javassist.bytecode.ConstPool;

/**
 * A program that tells whether a Payara has the internal classes and methods that this module uses. The installer runs it
 * with that server's modules on the class path, and Javassist is one of them.
 */
public final class LinkageCheck {
    private final ClassPool classes = ClassPool.getDefault();
    private final Set<String> problems = new TreeSet<>();

    private LinkageCheck() {}

    /** Takes the module's jar. Prints what does not fit and ends with 1, if there is any. */
    public static void main(String[] arguments) throws IOException {
        LinkageCheck check = new LinkageCheck();
        try (JarFile jar = new JarFile(arguments[0])) {
            jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class"))
                    .forEach(name -> check.examine(name.replace(".class", "").replace('/', '.')));
        }
        check.problems.forEach(System.out::println);
        System.exit(check.problems.isEmpty() ? 0 : 1);
    }

    private void examine(String name) {
        try {
            CtClass own = classes.get(name);
            examineCalls(own.getClassFile2().getConstPool());
            if (own.getSimpleName().equals("JmsraAlias")) {
                examineOverrides(own);
            }
        } catch (NotFoundException e) {
            problems.add("It lacks " + e.getMessage() + ".");
        }
    }

    private void examineCalls(ConstPool used) throws NotFoundException {
        for (int i = 1; i < used.getSize(); i++) {
            int tag = used.getTag(i);
            if (tag == ConstPool.CONST_Class && !used.getClassInfo(i).startsWith("[")) {
                classes.get(used.getClassInfo(i));
            } else if (tag == ConstPool.CONST_Fieldref) {
                classes.get(used.getFieldrefClassName(i)).getField(used.getFieldrefName(i), used.getFieldrefType(i));
            } else if (tag == ConstPool.CONST_Methodref || tag == ConstPool.CONST_InterfaceMethodref) {
                CtClass owner = classes.get(used.getClassInfo(used.getMemberClass(i)));
                int member = used.getMemberNameAndType(i);
                String method = used.getUtf8Info(used.getNameAndTypeName(member));
                String signature = used.getUtf8Info(used.getNameAndTypeDescriptor(member));
                if (method.equals("<init>")) {
                    owner.getConstructor(signature);
                } else {
                    owner.getMethod(method, signature);
                }
            }
        }
    }

    /** Payara would pass over a method whose signature it has changed, and could call one that is not there. */
    private void examineOverrides(CtClass alias) throws NotFoundException {
        List<CtClass> parents = List.of(alias.getSuperclass(), alias.getInterfaces()[0]);
        for (CtMethod method : alias.getDeclaredMethods()) {
            if (parents.stream()
                    .noneMatch(parent -> List.of(parent.getMethods()).contains(method))) {
                problems.add("It lacks the method " + method.getName() + " of an active resource adapter.");
            }
        }
        for (CtMethod method : alias.getInterfaces()[0].getMethods()) {
            if (Modifier.isAbstract(
                    alias.getMethod(method.getName(), method.getSignature()).getModifiers())) {
                problems.add("It asks an active resource adapter for " + method.getName() + ".");
            }
        }
    }
}
