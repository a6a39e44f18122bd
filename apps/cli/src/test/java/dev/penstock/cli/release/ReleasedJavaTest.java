package dev.penstock.cli.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.ClassPath;
import dev.penstock.testing.SharedData;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Holds the public classes and the Maven artifacts to those of every release. */
class ReleasedJavaTest {
  /** A type {@code A} before and after a change, and what the check must then say. */
  record Change(String before, String after, String complaint) {}

  static final List<Change> BREAKING =
      List.of(
          new Change("class A {}", "class B {}", "$A is gone"),
          new Change("class A {}", "class B {} static class A {}", "$A is gone"),
          new Change("class A {}", "final class A {}", "can be extended"),
          new Change("class A {}", "abstract class A {}", "can be instantiated"),
          new Change("class A<T> {}", "class A<T extends Number> {}", "class<T1>"),
          new Change("class A implements Cloneable {}", "class A {}", "is a Cloneable"),
          new Change("class A extends Exception {}", "class A extends Error {}", "is a Exception"),
          new Change("enum A { X, Y }", "enum A { X }", "A Y"),
          new Change("record A(int x) {}", "record A(int x, int y) {}", "new(int)"),
          new Change(
              "interface A {}", "sealed interface A {} record B() implements A {}", "can be"),
          new Change("interface A {}", "interface A { void m(); }", "implementation of m()"),
          new Change(
              "interface A {}", "interface A extends Runnable {}", "implementation of run()"),
          new Change(
              "interface A { default void m() {} }",
              "interface A { void m(); }",
              "implementation of m()"),
          member("public void m() {}", "", "void m()"),
          member("protected void m() {}", "void m() {}", "protected void m()"),
          member("public void m() {}", "protected void m() {}", "void m()"),
          member("public void m() {}", "public final void m() {}", "void m()"),
          member("public void m() {}", "public static void m() {}", "void m()"),
          member("public void m() {}", "public int m() { return 0; }", "void m()"),
          member("public void m() {}", "public void m() throws Exception {}", "void m()"),
          member("public void m(int... x) {}", "public void m(int[] x) {}", "m(int...)"),
          member("public Class<?> f;", "public Class<String> f;", "Class<?> f"),
          member("public void m(Class<?> c) {}", "public void m(Class<A> c) {}", "m(Class<?>)"),
          member("public int f;", "public final int f = 0;", "int f"),
          member("public static final int N = 1;", "public static final int N = 2;", "N = 1"));

  static final List<Change> HARMLESS =
      List.of(
          new Change("class A {}", "class A implements Cloneable { public int f; }", ""),
          new Change("final class A {}", "class A {}", ""),
          new Change(
              "class A {}",
              "class A implements Comparable<A> { public int compareTo(A a) { return 0; } }",
              ""),
          new Change("class A<T> { public T f; }", "class A<U> { public U f; }", ""),
          new Change("enum A { X }", "enum A { X, Y }", ""),
          new Change(
              "record A(int x) {}",
              "record A(int x, int y) { public A(int x) { this(x, 0); } }",
              ""),
          new Change("interface A {}", "interface A { default void m() {} }", ""),
          new Change("interface A { void m(); }", "interface A { default void m() {} }", ""),
          new Change(
              "interface A { void m(); }",
              "interface A extends B {} interface B { void m(); }",
              ""),
          new Change(
              "class A { public void m() {} }",
              "class A extends B {} static class B { public void m() {} }",
              ""),
          member("void m() {}", "", ""),
          member("public String toString() { return \"\"; }", "", ""),
          member("protected void m() {}", "public void m() {}", ""),
          member("public void m() {}", "public void m() throws IllegalStateException {}", ""));

  private static final List<Change> ALL =
      Stream.concat(BREAKING.stream(), HARMLESS.stream()).toList();

  private static List<String> complaints;

  @BeforeAll
  static void compileTheChanges(@TempDir Path folder) throws IOException {
    Contract before = compiled(folder.resolve("before"), Change::before);
    complaints =
        Contract.parse(before.text()).breaksIn(compiled(folder.resolve("after"), Change::after));
  }

  @Test
  void everyReleasedClassAndMemberIsUnchanged() throws IOException {
    Part.JAVA.check(JavaApi.shipped());
  }

  @Test
  void everyReleasedArtifactIsStillBuilt() throws IOException {
    Part.ARTIFACTS.check(Artifacts.of(SharedData.checkout()));
  }

  @ParameterizedTest
  @FieldSource("BREAKING")
  void aBreakingChangeIsNamed(Change change) {
    assertThat(complaintsAbout(change)).anyMatch(line -> line.contains(change.complaint()));
  }

  @ParameterizedTest
  @FieldSource("HARMLESS")
  void aHarmlessChangePasses(Change change) {
    assertThat(complaintsAbout(change)).isEmpty();
  }

  @Test
  void aBuildWithoutAReleasedArtifactIsRefusedWithAdvice(@TempDir Path checkout)
      throws IOException {
    Files.writeString(
        checkout.resolve("pom.xml"),
        "<project><groupId>dev.penstock</groupId><artifactId>penstock-node</artifactId></project>");

    assertThatThrownBy(() -> Part.ARTIFACTS.check(Artifacts.of(checkout)))
        .hasMessageContainingAll(
            "release 0.1.0", "dev.penstock:penstock-topology is gone", "Keep a module")
        .hasMessageNotContaining("penstock-node ");
  }

  private static Change member(String before, String after, String complaint) {
    return new Change("class A { " + before + " }", "class A { " + after + " }", complaint);
  }

  private static List<String> complaintsAbout(Change change) {
    String prefix = "dev.penstock.sample.Case" + ALL.indexOf(change) + "$";
    return complaints.stream().filter(line -> line.startsWith(prefix)).toList();
  }

  /** Compiles one side of every change, each inside a class of its own. */
  private static Contract compiled(Path folder, Function<Change, String> side) throws IOException {
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", folder.toString(), "-d", folder.toString()));
    for (int i = 0; i < ALL.size(); i++) {
      String source =
          "package dev.penstock.sample; public class Case%d { public static %s }"
              .formatted(i, side.apply(ALL.get(i)));
      Path file = Files.createDirectories(folder).resolve("Case" + i + ".java");
      arguments.add(Files.writeString(file, source).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
      return JavaApi.of(
          ClassPath.from(loader).getAllClasses().stream()
              .<Class<?>>map(ClassPath.ClassInfo::load)
              .toList());
    }
  }
}
