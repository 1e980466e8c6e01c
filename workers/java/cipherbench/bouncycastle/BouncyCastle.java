package cipherbench.bouncycastle;

import cipherbench.jca.JcaLibrary;
import cipherbench.jca.Kem;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;

/** Bouncy Castle's provider, and its own classes for what the JCA's interfaces do not reach. */
public final class BouncyCastle extends JcaLibrary {
  @Override
  public Algorithm find(Task task) {
    if (task.derivesKey()) {
      return Generators.find(task);
    }
    if (task.operation.equals("mac") && task.mode.equals("keyed")) {
      return KeyedHash.find(task);
    }
    boolean isSm2Cipher = task.primitive.equals("sm2") && task.mode.equals("encrypt-sm3");
    return isSm2Cipher && task.operation.endsWith("crypt")
        ? Sm2Cipher.find(task)
        : super.find(task);
  }

  @Override
  protected Kem kem() {
    return new KeyGeneratorKem();
  }
}
