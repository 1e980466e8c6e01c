import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.Provider;
import java.security.Security;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Prints the nanoseconds that AES-128-GCM takes for a message of the given size. A second argument
 * names the class of a provider.
 */
final class Loop {
  private final Cipher cipher;
  private final SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
  private final ByteBuffer nonce = ByteBuffer.allocate(12);
  private long sent;

  private Loop(Cipher cipher) {
    this.cipher = cipher;
  }

  /** Returns the nanoseconds per call of the fastest batch of about 0.1 ms. */
  private double fastest(int size, double seconds) throws GeneralSecurityException {
    byte[] message = new byte[size];
    byte[] sealed = new byte[size + 16];
    double best = Double.MAX_VALUE;
    for (long end = System.nanoTime() + (long) (seconds * 1e9); System.nanoTime() < end; ) {
      best = Math.min(best, batch(message, sealed, 1 + (int) (1e5 / best)));
    }
    return best;
  }

  private double batch(byte[] message, byte[] sealed, int calls) throws GeneralSecurityException {
    long start = System.nanoTime();
    for (int i = 0; i < calls; i++) {
      nonce.putLong(4, sent++);
      cipher.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, nonce.array()));
      cipher.doFinal(message, 0, message.length, sealed);
    }
    return (System.nanoTime() - start) / (double) calls;
  }

  public static void main(String[] arguments) throws Exception {
    int size = Integer.parseInt(arguments[0]);
    if (arguments.length > 1) {
      Object provider = Class.forName(arguments[1]).getConstructor().newInstance();
      Security.insertProviderAt((Provider) provider, 1);
    }
    Loop loop = new Loop(Cipher.getInstance("AES/GCM/NoPadding"));
    // The JIT counts calls, so short messages get it there soonest.
    loop.fastest(Math.min(size, 1024), 2);
    loop.fastest(size, 0.5);
    System.out.println(loop.fastest(size, 0.5));
  }
}
