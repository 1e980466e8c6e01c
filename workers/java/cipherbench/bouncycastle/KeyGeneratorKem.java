package cipherbench.bouncycastle;

import cipherbench.jca.Jca;
import cipherbench.jca.Kem;
import cipherbench.protocol.Refusal;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.PublicKey;
import javax.crypto.KeyGenerator;
import org.bouncycastle.jcajce.SecretKeyWithEncapsulation;
import org.bouncycastle.jcajce.spec.KEMExtractSpec;
import org.bouncycastle.jcajce.spec.KEMGenerateSpec;

/** Bouncy Castle's own way to encapsulate, which works on Java 17 too. */
final class KeyGeneratorKem implements Kem {
  private static final int SECRET_BITS = 256;

  @Override
  public String api() {
    return "KeyGenerator.generateKey";
  }

  @Override
  public Sender sender(String name, PublicKey key) throws GeneralSecurityException {
    KeyGenerator generator = KeyGenerator.getInstance(name, Jca.provider());
    // Left to itself, it hashes the secret.
    generator.init(new KEMGenerateSpec.Builder(key, "Generic", SECRET_BITS).withNoKdf().build());
    return () -> {
      SecretKeyWithEncapsulation sent = (SecretKeyWithEncapsulation) generator.generateKey();
      return new Sent(sent.getEncapsulation(), sent.getEncoded());
    };
  }

  @Override
  public Receiver receiver(String name, PrivateKey key) throws GeneralSecurityException {
    KeyGenerator generator = KeyGenerator.getInstance(name, Jca.provider());
    return ciphertext -> {
      try {
        generator.init(
            new KEMExtractSpec.Builder(key, ciphertext, "Generic", SECRET_BITS)
                .withNoKdf()
                .build());
        return generator.generateKey().getEncoded();
      } catch (IllegalArgumentException e) {
        throw Refusal.rejected(e.toString());
      }
    };
  }
}
