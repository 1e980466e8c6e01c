/** Bouncy Castle's provider, and its own classes for what the JCA's interfaces do not reach. */
final class BouncyCastle extends Library {
  @Override
  Algorithm find(Task task) {
    if (task.derivesKey()) {
      return BouncyCastleDerivations.find(task);
    }
    if (task.operation.equals("mac") && task.mode.equals("keyed")) {
      return BouncyCastleKeyedHash.find(task);
    }
    boolean isSm2Cipher = task.primitive.equals("sm2") && task.mode.equals("encrypt-sm3");
    return isSm2Cipher && task.operation.endsWith("crypt")
        ? BouncyCastleSm2.find(task)
        : super.find(task);
  }

  @Override
  Kem kem() {
    return new BouncyCastleKem();
  }
}
