package cipherbench.bouncycastle;

import cipherbench.jca.Hashes;
import cipherbench.jca.Jca;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;
import cipherbench.scopes.Output;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.crypto.digests.Blake3Digest;
import org.bouncycastle.crypto.params.Blake3Parameters;

/** Keyed BLAKE2b and BLAKE3, which Bouncy Castle's provider has only without a key. */
final class KeyedHash extends Hashes {
  private final byte[] key;
  private final boolean isBlake3;
  private Digest digest;

  private KeyedHash(byte[] key, boolean isBlake3) {
    this.key = key;
    this.isBlake3 = isBlake3;
  }

  static Algorithm find(Task task) {
    return switch (task.primitive) {
      case "blake2b-512" -> new KeyedHash(task.key, false);
      case "blake3" -> new KeyedHash(task.key, true);
      default -> throw Jca.unknown(task);
    };
  }

  @Override
  public String api() {
    return isBlake3 ? "Blake3Digest.doFinal" : "Blake2bDigest.doFinal";
  }

  @Override
  public void setUp() {
    if (isBlake3) {
      Blake3Digest blake3 = new Blake3Digest();
      blake3.init(Blake3Parameters.key(key));
      digest = blake3;
    } else {
      digest = new Blake2bDigest(key);
    }
  }

  @Override
  public void update(byte[] bytes, int offset, int length, Output out) {
    digest.update(bytes, offset, length);
  }

  @Override
  public void end(Output out) {
    out.length = digest.doFinal(out.bytes, 0);
  }
}
