package dev.penstock.cli.release;

import static dev.penstock.cli.release.Contract.REQUIRES;
import static java.lang.reflect.Modifier.isAbstract;
import static java.lang.reflect.Modifier.isFinal;
import static java.lang.reflect.Modifier.isProtected;
import static java.lang.reflect.Modifier.isPublic;
import static java.lang.reflect.Modifier.isStatic;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import com.google.common.reflect.ClassPath;
import com.google.common.reflect.TypeToken;
import dev.penstock.node.Json;
import dev.penstock.testing.TestNodes;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Describes the public and protected types and members outside {@code internal} packages.
 *
 * <p>Type variables are named by position ({@code T1} of a class, {@code M1} of a method), so that
 * renaming one changes nothing. Types of {@code java.lang} and of the same package have no prefix.
 */
final class JavaApi {
  private static final String OURS = "dev.penstock.";

  private final Class<?> type;
  private final Contract contract;

  private JavaApi(Class<?> type, Contract contract) {
    this.type = type;
    this.contract = contract;
  }

  /** Describes all of Penstock that is on the class path, whichever module a class is in. */
  static Contract shipped() throws IOException {
    Set<String> notShipped = Set.of(origin(JavaApi.class), origin(TestNodes.class));
    return of(
        ClassPath.from(JavaApi.class.getClassLoader()).getAllClasses().stream()
            .filter(found -> found.getName().startsWith(OURS))
            .filter(found -> !isInternal(found.getPackageName()))
            .<Class<?>>map(ClassPath.ClassInfo::load)
            .filter(type -> !notShipped.contains(origin(type)))
            .toList());
  }

  static Contract of(List<Class<?>> types) {
    Contract contract = new Contract();
    types.stream().filter(JavaApi::isApi).forEach(type -> new JavaApi(type, contract).describe());
    return contract;
  }

  private void describe() {
    String kind = type.isInterface() ? "interface" : "class";
    String nesting = type.isMemberClass() && !isStatic(type.getModifiers()) ? "inner " : "";
    add(true, type.getModifiers(), nesting + kind + typeParameters(type));
    if (isExtendable()) {
      contract.state(type.getName(), "can be extended");
    }
    if (!isAbstract(type.getModifiers()) && type.getConstructors().length > 0) {
      contract.state(type.getName(), "can be instantiated");
    }
    visible(type.getDeclaredConstructors())
        .forEach(made -> add(true, made.getModifiers(), signature(made, "new")));
    describeSupertypes();
    describeMembers();
  }

  private void describeSupertypes() {
    Set<Class<?>> written = new HashSet<>();
    for (Class<?> ancestor : lineage().filter(JavaApi::isOurs).toList()) {
      written.add(ancestor.getSuperclass());
      written.addAll(List.of(ancestor.getInterfaces()));
    }
    for (TypeToken<?> supertype : TypeToken.of(type).getTypes()) {
      Class<?> raw = supertype.getRawType();
      if (raw != type && raw != Object.class && isApi(raw)) {
        add(written.contains(raw), "is a " + name(supertype.getType()));
      }
    }
  }

  /** What comes from another project's class counts as present, but is not Penstock's promise. */
  private void describeMembers() {
    Set<List<?>> seen = new HashSet<>();
    for (Class<?> ancestor : lineage().toList()) {
      for (Field field : visible(ancestor.getDeclaredFields()).toList()) {
        if (seen.add(List.of(field.getName()))) {
          addMember(field, name(field.getGenericType()) + " " + field.getName() + constant(field));
        }
      }
      for (Method method : visible(ancestor.getDeclaredMethods()).toList()) {
        boolean reachable =
            ancestor == type || !ancestor.isInterface() || !isStatic(method.getModifiers());
        if (reachable && seen.add(List.of(method.getName(), List.of(method.getParameterTypes())))) {
          addMember(
              method,
              signature(method, name(method.getGenericReturnType()) + " " + method.getName()));
          if (isExtendable() && isAbstract(method.getModifiers()) && !hasBridge(method)) {
            contract.state(
                type.getName(),
                REQUIRES + "an implementation of " + signature(method, method.getName()));
          }
        }
      }
    }
  }

  /** A generic method, such as {@code compareTo(T)}, is implemented by way of a bridge method. */
  private boolean hasBridge(Method method) {
    return lineage()
        .flatMap(ancestor -> Stream.of(ancestor.getDeclaredMethods()))
        .anyMatch(
            other ->
                other.isBridge()
                    && other.getName().equals(method.getName())
                    && Arrays.equals(other.getParameterTypes(), method.getParameterTypes()));
  }

  private void addMember(Member member, String declaration) {
    int modifiers = member.getModifiers();
    boolean recorded = isOurs(member.getDeclaringClass());
    boolean finalMatters = member instanceof Field || isExtendable();
    String text = (isStatic(modifiers) ? "static " : "") + declaration;
    if (isFinal(modifiers) && finalMatters) {
      add(recorded, modifiers, "final " + text);
    } else {
      add(recorded, modifiers, text);
      add(false, modifiers, "final " + text);
    }
  }

  /** What is public also keeps the promise that it was protected. */
  private void add(boolean recorded, int modifiers, String text) {
    if (isPublic(modifiers)) {
      add(recorded, text);
    }
    add(recorded && isProtected(modifiers), "protected " + text);
  }

  private void add(boolean recorded, String line) {
    if (recorded) {
      contract.state(type.getName(), line);
    } else {
      contract.imply(type.getName(), line);
    }
  }

  /** Returns the type and its supertypes, each before those whose methods it overrides. */
  private Stream<Class<?>> lineage() {
    Set<Class<?>> all = new HashSet<>(TypeToken.of(type).getTypes().rawTypes());
    all.add(Object.class);
    return all.stream()
        .sorted(
            comparing((Class<?> ancestor) -> ancestor != type)
                .thenComparing(Class::isInterface)
                .thenComparing(ancestor -> all.stream().filter(ancestor::isAssignableFrom).count())
                .thenComparing(Class::getName));
  }

  private static boolean isOurs(Class<?> other) {
    return other.getName().startsWith(OURS);
  }

  private boolean isExtendable() {
    return !isFinal(type.getModifiers())
        && !type.isSealed()
        && (type.isInterface() || visible(type.getDeclaredConstructors()).findAny().isPresent());
  }

  private String signature(Executable code, String head) {
    String checked =
        Stream.of(code.getGenericExceptionTypes())
            .filter(thrown -> !TypeToken.of(thrown).isSubtypeOf(RuntimeException.class))
            .filter(thrown -> !TypeToken.of(thrown).isSubtypeOf(Error.class))
            .map(this::name)
            .sorted()
            .collect(joining(", "));
    String parameters = names(code.getGenericParameterTypes(), ", ");
    return "%s %s(%s)%s"
        .formatted(
            typeParameters(code),
            head,
            code.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters,
            checked.isEmpty() ? "" : " throws " + checked)
        .strip();
  }

  private String typeParameters(GenericDeclaration owner) {
    List<String> declared = new ArrayList<>();
    for (TypeVariable<?> variable : owner.getTypeParameters()) {
      declared.add(name(variable) + upperBounds(variable.getBounds()));
    }
    return declared.isEmpty() ? "" : "<" + String.join(", ", declared) + ">";
  }

  private String upperBounds(Type[] bounds) {
    return List.of(bounds).equals(List.of(Object.class)) ? "" : " extends " + names(bounds, " & ");
  }

  private String names(Type[] types, String separator) {
    return Stream.of(types).map(this::name).collect(joining(separator));
  }

  private String name(Type used) {
    if (used instanceof TypeVariable<?> variable) {
      GenericDeclaration owner = variable.getGenericDeclaration();
      int position = List.<Type>of(owner.getTypeParameters()).indexOf(variable) + 1;
      return (owner instanceof Class ? "T" : "M") + position;
    }
    if (used instanceof ParameterizedType generic) {
      return name(generic.getRawType()) + "<" + names(generic.getActualTypeArguments(), ", ") + ">";
    }
    if (used instanceof WildcardType wildcard) {
      return wildcard.getLowerBounds().length > 0
          ? "? super " + names(wildcard.getLowerBounds(), " & ")
          : "?" + upperBounds(wildcard.getUpperBounds());
    }
    if (used instanceof GenericArrayType array) {
      return name(array.getGenericComponentType()) + "[]";
    }
    String home = ((Class<?>) used).getPackageName();
    return home.equals("java.lang") || home.equals(type.getPackageName())
        ? used.getTypeName().replace(home + ".", "")
        : used.getTypeName();
  }

  /** Returns the value of a constant, which the compiler copies into the programs that use it. */
  private static String constant(Field field) {
    boolean isConstant =
        isStatic(field.getModifiers())
            && isFinal(field.getModifiers())
            && (field.getType().isPrimitive() || field.getType() == String.class);
    if (!isConstant || !field.trySetAccessible()) {
      return "";
    }
    try {
      return " = " + Json.write(field.get(null));
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot read " + field, e);
    }
  }

  private static <M extends Member> Stream<M> visible(M[] members) {
    return Stream.of(members)
        .filter(member -> !member.isSynthetic() && isVisible(member.getModifiers()));
  }

  private static boolean isApi(Class<?> type) {
    return isVisible(type.getModifiers())
        && !isInternal(type.getPackageName())
        && (type.getEnclosingClass() == null || isApi(type.getEnclosingClass()));
  }

  private static boolean isVisible(int modifiers) {
    return isPublic(modifiers) || isProtected(modifiers);
  }

  private static boolean isInternal(String packageName) {
    return (packageName + ".").contains(".internal.");
  }

  private static String origin(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().toString();
  }
}
