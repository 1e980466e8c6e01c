package cipherbench.scopes;

import cipherbench.protocol.Frame;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** What the last call produced. */
public final class Output {
  /** File streams copy through native memory as large as the slice that they are given. */
  static final int SLICE_BYTES = 256 << 10;

  private static final int PAGE_BYTES = 4096;

  public byte[] bytes = new byte[0];
  public int length;

  /** Encodes what only {@code finish} carries, if there is any. */
  public Consumer<Frame> extras;

  /** Returns the buffer, with room for this many more bytes. */
  public byte[] reserve(int more) {
    if (bytes.length - length < more) {
      bytes = Arrays.copyOf(bytes, Math.addExact(length, more));
    }
    return bytes;
  }

  /** Takes over an array that the library returned. */
  public void set(byte[] returned) {
    bytes = returned;
    length = returned.length;
  }

  void spoil() {
    for (long at = 0; at < length; at += PAGE_BYTES) {
      Arrays.fill(bytes, (int) at, (int) Math.min(at + 8, length), (byte) 0xA5);
    }
    length = 0;
    extras = null;
  }

  void drainTo(OutputStream file) throws IOException {
    for (long at = 0; at < length; at += SLICE_BYTES) {
      file.write(bytes, (int) at, (int) Math.min(SLICE_BYTES, length - at));
    }
    length = 0;
  }
}
