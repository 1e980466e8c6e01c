package cipherbench.jca;

import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.security.Provider;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** A program that prints the class of the provider in a jar, so that no worker has to look. */
public final class ProviderSearch {
  public static void main(String[] arguments) {
    try (ZipFile jar = new ZipFile(arguments[0])) {
      ZipEntry declared = jar.getEntry("META-INF/services/java.security.Provider");
      for (String name : declared == null ? byName(jar) : first(jar, declared)) {
        System.out.println("\nprovider " + name);
      }
    } catch (IOException e) {
      System.out.println("\nunreadable " + e.getMessage());
    }
  }

  /** A jar that declares several has its main one first. */
  private static List<String> first(ZipFile jar, ZipEntry declared) throws IOException {
    return new String(jar.getInputStream(declared).readAllBytes(), StandardCharsets.UTF_8)
        .lines()
        .map(line -> line.replaceFirst("#.*", "").strip())
        .filter(name -> !name.isEmpty())
        .limit(1)
        .toList();
  }

  private static List<String> byName(ZipFile jar) {
    return jar.stream()
        .map(ZipEntry::getName)
        .filter(path -> path.endsWith("Provider.class"))
        .map(path -> path.substring(0, path.lastIndexOf('.')).replace('/', '.'))
        .filter(ProviderSearch::isProvider)
        .toList();
  }

  private static boolean isProvider(String name) {
    try {
      Class<?> type = Class.forName(name, false, ProviderSearch.class.getClassLoader());
      type.getConstructor();
      return Provider.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers());
    } catch (ReflectiveOperationException | LinkageError e) {
      return false;
    }
  }
}
