package cipherbench.jca;

import cipherbench.protocol.Frame;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;
import cipherbench.scopes.Library;
import java.security.GeneralSecurityException;
import java.security.Provider;

/** All that the JCA's standard interfaces reach, in the JDK or in a chosen provider. */
public class JcaLibrary implements Library {
  /** This class, or the one that the coordinator names, which is compiled only with its jar. */
  public static JcaLibrary chosen() throws ReflectiveOperationException {
    String name = System.getProperty("cipherbench.library");
    return name == null
        ? new JcaLibrary()
        : (JcaLibrary) Class.forName(name).getDeclaredConstructor().newInstance();
  }

  @Override
  public String title() {
    return Jca.TITLE;
  }

  @Override
  public Algorithm find(Task task) {
    if (task.operation.equals("hash") || task.operation.equals("mac")) {
      return Hashes.find(task);
    }
    if (task.derivesKey()) {
      return Derivations.find(task);
    }
    if (!task.nativeName.isEmpty()) {
      return Ciphers.find(task);
    }
    return task.primitive.equals("x25519-ml-kem-768")
        ? HybridKem.find(task, kem())
        : PublicKeys.find(task, kem());
  }

  protected Kem kem() {
    return new StandardKem();
  }

  public final Frame describe(Frame greeting) throws GeneralSecurityException {
    if (Jca.IS_JDK) {
      Provider usual = Jca.cipher("AES/GCM/NoPadding").getProvider();
      return greeting
          .with("library", "JCA")
          .with("version", System.getProperty("java.version"))
          .with("provider", usual.getName() + " " + usual.getVersionStr());
    }
    Provider provider = Jca.provider();
    // Conscrypt calls every release 1.0, and says that it is backed by OpenSSL.
    boolean isConscrypt = provider.getClass().getPackageName().equals("org.conscrypt");
    String release = provider.getClass().getPackage().getImplementationVersion();
    return greeting
        .with("library", provider.getName())
        .with("version", isConscrypt && release != null ? release : provider.getVersionStr())
        .with("provider", isConscrypt ? "BoringSSL" : provider.getInfo());
  }
}
