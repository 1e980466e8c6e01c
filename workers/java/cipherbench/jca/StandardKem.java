package cipherbench.jca;

import cipherbench.protocol.Refusal;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import javax.crypto.SecretKey;

/**
 * {@code javax.crypto.KEM}, which came with Java 21. Reflection lets 17 compile this file, and
 * costs nanoseconds beside the tens of microseconds of a call.
 */
final class StandardKem implements Kem {
  @Override
  public String api() {
    return "KEM";
  }

  private static Object role(String name, String role, Class<?> keyType, Object key)
      throws Exception {
    Object kem = Jca.newer("KEM", 21, name);
    return kem.getClass().getMethod(role, keyType).invoke(kem, key);
  }

  @Override
  public Sender sender(String name, PublicKey key) throws Exception {
    Object sender = role(name, "newEncapsulator", PublicKey.class, key);
    Method encapsulate = sender.getClass().getMethod("encapsulate");
    Method ciphertext = encapsulate.getReturnType().getMethod("encapsulation");
    Method secret = encapsulate.getReturnType().getMethod("key");
    return () -> {
      Object result = encapsulate.invoke(sender);
      return new Sent(
          (byte[]) ciphertext.invoke(result), ((SecretKey) secret.invoke(result)).getEncoded());
    };
  }

  @Override
  public Receiver receiver(String name, PrivateKey key) throws Exception {
    Object receiver = role(name, "newDecapsulator", PrivateKey.class, key);
    Method decapsulate = receiver.getClass().getMethod("decapsulate", byte[].class);
    return ciphertext -> {
      try {
        return ((SecretKey) decapsulate.invoke(receiver, (Object) ciphertext)).getEncoded();
      } catch (InvocationTargetException e) {
        boolean bad = e.getCause() instanceof GeneralSecurityException;
        String reason = e.getCause().toString();
        throw bad ? Refusal.rejected(reason) : Refusal.error(reason);
      }
    };
  }
}
