package cipherbench.jca;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.Arrays;

/** As much DER as it takes to wrap and unwrap raw keys. */
final class Der {
  static final int INTEGER = 0x02;
  static final int BIT_STRING = 0x03;
  static final int OCTET_STRING = 0x04;
  static final int SEQUENCE = 0x30;

  /** The tag of a seed in the PKCS#8 of ML-KEM and ML-DSA. */
  static final int SEED = 0x80;

  private Der() {}

  /** Encodes a DER element of less than 64 KiB. */
  static byte[] element(int tag, byte[]... parts) {
    int length = 0;
    for (byte[] part : parts) {
      length += part.length;
    }
    ByteArrayOutputStream element = new ByteArrayOutputStream();
    element.write(tag);
    if (length > 0xFF) {
      element.write(0x82);
      element.write(length >> 8);
    } else if (length > 0x7F) {
      element.write(0x81);
    }
    element.write(length);
    for (byte[] part : parts) {
      element.writeBytes(part);
    }
    return element.toByteArray();
  }

  /** Returns the contents of the element at this index in a row of DER elements. */
  static byte[] contents(byte[] elements, int index) {
    int lengthBytes = elements[1] < 0 ? elements[1] & 0x7F : 0;
    int start = 2 + lengthBytes;
    int length =
        lengthBytes == 0 ? elements[1] : new BigInteger(1, elements, 2, lengthBytes).intValue();
    return index == 0
        ? Arrays.copyOfRange(elements, start, start + length)
        : contents(Arrays.copyOfRange(elements, start + length, elements.length), index - 1);
  }
}
