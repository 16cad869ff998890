package io.lanner.it.packaging;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Lists the public and protected signatures of some types, one on a line.
 *
 * <p>Lanner's other types are internal, and may be moved or renamed without a change to the list. So what a type
 * inherits from one is listed as its own, and a signature that names one is left out.
 */
final class Signatures {
    private static final Pattern LANNER_TYPE = Pattern.compile("io\\.lanner\\.[\\w.$]*\\w");
    private static final int MEMBER_MODIFIERS =
            Modifier.PUBLIC | Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT | Modifier.FINAL;

    private final List<Class<?>> types;
    private final Set<String> names;

    Signatures(List<Class<?>> topLevelTypes) {
        types = topLevelTypes.stream().flatMap(Signatures::withNested).toList();
        names = types.stream().map(Class::getName).collect(toSet());
    }

    List<String> lines() {
        return types.stream().flatMap(this::linesOf).distinct().sorted().toList();
    }

    private static Stream<Class<?>> withNested(Class<?> type) {
        if (!isVisible(type.getModifiers())) {
            return Stream.empty();
        }
        return Stream.concat(
                Stream.of(type), Stream.of(type.getDeclaredClasses()).flatMap(Signatures::withNested));
    }

    private Stream<String> linesOf(Class<?> type) {
        List<Class<?>> owners = withInternalSupertypes(type).toList();
        Stream<String> supertypes =
                owners.stream().flatMap(Signatures::genericSupertypes).map(parent -> "is a " + parent.getTypeName());
        Stream<String> members = Stream.<Member>concat(
                        Stream.of(type.getDeclaredConstructors()),
                        owners.stream().flatMap(Signatures::fieldsAndMethods))
                .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
                .map(member -> describe(member, Modifier.isFinal(type.getModifiers())));
        return Stream.of(Stream.of(declaration(type)), supertypes, members)
                .flatMap(lines -> lines)
                .filter(line -> LANNER_TYPE.matcher(line).results().noneMatch(name -> isInternal(name.group())))
                .map(line -> type.getName() + ": " + line.replaceAll("java\\.lang\\.(?=[A-Z])", ""));
    }

    private Stream<Class<?>> withInternalSupertypes(Class<?> type) {
        Stream<Class<?>> parents =
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(
                Stream.of(type),
                parents.filter(parent -> isInternal(parent.getName())).flatMap(this::withInternalSupertypes));
    }

    private boolean isInternal(String name) {
        return name.startsWith("io.lanner.") && !names.contains(name);
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    private static Stream<Type> genericSupertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(parent -> !parent.equals(Object.class));
    }

    private static Stream<Member> fieldsAndMethods(Class<?> type) {
        return Stream.concat(Stream.of(type.getDeclaredFields()), Stream.of(type.getDeclaredMethods()));
    }

    /** Spelt out here, since {@link Class#toGenericString} differs between JDKs. */
    private static String declaration(Class<?> type) {
        String kind = type.isEnum() ? "enum" : type.isRecord() ? "record" : type.isInterface() ? "interface" : "class";
        int shown = kind.equals("class") ? MEMBER_MODIFIERS : Modifier.PUBLIC | Modifier.PROTECTED;
        String sealed = type.isSealed() && !type.isEnum() ? " sealed " : " ";
        return Modifier.toString(type.getModifiers() & shown) + sealed + kind + variables(type.getTypeParameters());
    }

    private static String describe(Member member, boolean ofFinalType) {
        boolean finalSaysNothing = ofFinalType && member instanceof Method;
        int shown = finalSaysNothing ? MEMBER_MODIFIERS & ~Modifier.FINAL : MEMBER_MODIFIERS;
        String modifiers = Modifier.toString(member.getModifiers() & shown);
        if (member instanceof Field field) {
            return field.getName() + " " + field.getGenericType().getTypeName() + constant(field) + ", " + modifiers;
        }
        Executable executable = (Executable) member;
        String parameters = typeNames(executable.getGenericParameterTypes(), ", ");
        String call = variables(executable.getTypeParameters()) + "("
                + (executable.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters) + ")";
        String head = member instanceof Method method
                ? method.getName() + call + " " + method.getGenericReturnType().getTypeName()
                : "new" + call;
        Type[] thrown = executable.getGenericExceptionTypes();
        return head + (thrown.length == 0 ? "" : " throws " + typeNames(thrown, ", ")) + ", " + modifiers;
    }

    /** A constant's value is compiled into the programs that use it. */
    private static String constant(Field field) {
        boolean inlined = Modifier.isStatic(field.getModifiers())
                && Modifier.isFinal(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        try {
            return inlined && field.trySetAccessible() ? " = " + field.get(null) : "";
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot read " + field, e);
        }
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(variable -> variable.getName() + " extends " + typeNames(variable.getBounds(), " & "))
                        .collect(joining(", ", "<", ">"));
    }

    private static String typeNames(Type[] types, String separator) {
        return Stream.of(types).map(Type::getTypeName).collect(joining(separator));
    }
}
