package cipherbench.jca;

import cipherbench.protocol.Refusal;
import cipherbench.protocol.Task;
import java.lang.reflect.InvocationTargetException;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Provider;
import java.security.Security;
import java.security.Signature;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;

/**
 * The one place that asks the JCA for an object. Where a provider is chosen, each request names it,
 * so that the JDK's own can never stand in.
 */
public final class Jca {
  private static final String PROVIDER_CLASS = System.getProperty("cipherbench.provider");

  public static final boolean IS_JDK = PROVIDER_CLASS == null;

  /** How a reason names the library. */
  static final String TITLE = IS_JDK ? "the JDK" : "the provider";

  private static Provider loaded;

  private Jca() {}

  /** The chosen provider. It is loaded on first use, so that a {@code cold} call pays for that. */
  public static Provider provider() {
    if (loaded == null) {
      try {
        loaded = (Provider) Class.forName(PROVIDER_CLASS).getConstructor().newInstance();
      } catch (ReflectiveOperationException | LinkageError | ClassCastException e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        throw Refusal.unsupported("the provider " + PROVIDER_CLASS + " does not load: " + cause);
      }
      // What it asks the JCA for itself, such as a hash inside a signature, is then its own too.
      Security.insertProviderAt(loaded, 1);
    }
    return loaded;
  }

  public static Refusal unknown(Task task) {
    String name = task.mode.isEmpty() ? task.primitive : task.primitive + " " + task.mode;
    return Refusal.unsupported(TITLE + " has no `" + task.operation + "` for " + name);
  }

  /** The usual name, unless the chosen provider has the service only under the other. */
  static String name(String type, String usual, String other) {
    boolean onlyOther =
        !IS_JDK
            && provider().getService(type, usual) == null
            && provider().getService(type, other) != null;
    return onlyOther ? other : usual;
  }

  public static Cipher cipher(String name) throws GeneralSecurityException {
    return IS_JDK ? Cipher.getInstance(name) : Cipher.getInstance(name, provider());
  }

  static MessageDigest digest(String name) throws GeneralSecurityException {
    return IS_JDK ? MessageDigest.getInstance(name) : MessageDigest.getInstance(name, provider());
  }

  static Mac mac(String name) throws GeneralSecurityException {
    return IS_JDK ? Mac.getInstance(name) : Mac.getInstance(name, provider());
  }

  static Signature signature(String name) throws GeneralSecurityException {
    return IS_JDK ? Signature.getInstance(name) : Signature.getInstance(name, provider());
  }

  static KeyAgreement agreement(String name) throws GeneralSecurityException {
    return IS_JDK ? KeyAgreement.getInstance(name) : KeyAgreement.getInstance(name, provider());
  }

  static KeyFactory keyFactory(String name) throws GeneralSecurityException {
    return IS_JDK ? KeyFactory.getInstance(name) : KeyFactory.getInstance(name, provider());
  }

  static KeyPairGenerator keyPairGenerator(String name) throws GeneralSecurityException {
    return IS_JDK
        ? KeyPairGenerator.getInstance(name)
        : KeyPairGenerator.getInstance(name, provider());
  }

  static SecretKeyFactory secretKeyFactory(String name) throws GeneralSecurityException {
    return IS_JDK
        ? SecretKeyFactory.getInstance(name)
        : SecretKeyFactory.getInstance(name, provider());
  }

  /** An object of a class in {@code javax.crypto} that came with a later Java than 17. */
  static Object newer(String className, int since, String name) throws Exception {
    if (Runtime.version().feature() < since) {
      throw Refusal.unsupported(name + " needs Java " + since + " or later");
    }
    Class<?> type = Class.forName("javax.crypto." + className);
    try {
      return IS_JDK
          ? type.getMethod("getInstance", String.class).invoke(null, name)
          : type.getMethod("getInstance", String.class, Provider.class)
              .invoke(null, name, provider());
    } catch (InvocationTargetException e) {
      throw new GeneralSecurityException(e.getCause().getMessage(), e);
    }
  }
}
