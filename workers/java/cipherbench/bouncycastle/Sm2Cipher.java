package cipherbench.bouncycastle;

import cipherbench.jca.Jca;
import cipherbench.jca.KeyOperation;
import cipherbench.jca.Keys;
import cipherbench.protocol.Refusal;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;
import java.io.IOException;
import java.math.BigInteger;
import java.util.Arrays;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1Integer;
import org.bouncycastle.asn1.ASN1OctetString;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.DEROctetString;
import org.bouncycastle.asn1.DERSequence;
import org.bouncycastle.util.BigIntegers;

/**
 * SM2 encryption. Bouncy Castle writes the point, the masked message and its hash one after the
 * other, where the protocol has them in DER.
 */
final class Sm2Cipher {
  /** Of a coordinate, and of the hash. */
  private static final int PART_BYTES = 32;

  private static final int POINT_BYTES = 1 + 2 * PART_BYTES;
  private static final byte[] UNCOMPRESSED = {4};

  private Sm2Cipher() {}

  static Algorithm find(Task task) {
    return new KeyOperation(task, "Cipher.doFinal SM2", () -> setUp(task));
  }

  private static KeyOperation.Call setUp(Task task) throws Exception {
    Keys keys = Keys.of(task.primitive);
    Cipher cipher = Jca.cipher("SM2");
    if (task.operation.equals("decrypt")) {
      cipher.init(Cipher.DECRYPT_MODE, keys.readPrivate(task.privateKey, task.seed));
      return (message, out) -> out.set(cipher.doFinal(fromDer(message)));
    }
    if (task.messageBytes == 0) {
      throw Refusal.unsupported("Bouncy Castle's SM2 takes no empty message");
    }
    cipher.init(Cipher.ENCRYPT_MODE, keys.readPublic(task.publicKey));
    return (message, out) -> out.set(toDer(cipher.doFinal(message)));
  }

  private static byte[] toDer(byte[] sealed) throws IOException {
    int hashAt = sealed.length - PART_BYTES;
    ASN1Encodable[] parts = {
      new ASN1Integer(new BigInteger(1, sealed, 1, PART_BYTES)),
      new ASN1Integer(new BigInteger(1, sealed, 1 + PART_BYTES, PART_BYTES)),
      new DEROctetString(Arrays.copyOfRange(sealed, hashAt, sealed.length)),
      new DEROctetString(Arrays.copyOfRange(sealed, POINT_BYTES, hashAt)),
    };
    return new DERSequence(parts).getEncoded();
  }

  private static byte[] fromDer(byte[] der) throws BadPaddingException {
    try {
      ASN1Sequence parts = ASN1Sequence.getInstance(der);
      return org.bouncycastle.util.Arrays.concatenate(
          new byte[][] {
            UNCOMPRESSED,
            coordinate(parts, 0),
            coordinate(parts, 1),
            bytes(parts, 3),
            bytes(parts, 2)
          });
    } catch (IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException e) {
      throw new BadPaddingException("the ciphertext is not SM2's DER");
    }
  }

  private static byte[] coordinate(ASN1Sequence parts, int index) {
    BigInteger value = ASN1Integer.getInstance(parts.getObjectAt(index)).getValue();
    return BigIntegers.asUnsignedByteArray(PART_BYTES, value);
  }

  private static byte[] bytes(ASN1Sequence parts, int index) {
    return ASN1OctetString.getInstance(parts.getObjectAt(index)).getOctets();
  }
}
