import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Hashes and HMAC. */
abstract class Hashes extends Algorithm implements Algorithm.Piecewise {
  private static final int MAX_DIGEST_BYTES = 64;

  static Algorithm find(Task task) {
    if (task.nativeName.isEmpty()) {
      throw task.unknown();
    }
    return task.mode.equals("hmac")
        ? new Hmac(task.nativeName, task.key)
        : new Digest(task.nativeName);
  }

  @Override
  String notes() {
    return "";
  }

  @Override
  int outputBytes(int inputBytes) {
    return MAX_DIGEST_BYTES;
  }

  @Override
  public void start(int number) {
    // The end of the last message has reset the state.
  }

  @Override
  void process(int number, byte[] message, Output out) throws Exception {
    update(message, 0, message.length, out);
    end(out);
  }

  private static final class Digest extends Hashes {
    private final String name;
    private MessageDigest digest;

    Digest(String name) {
      this.name = name;
    }

    @Override
    String api() {
      return "MessageDigest.digest " + name;
    }

    @Override
    void setUp() throws GeneralSecurityException {
      digest = MessageDigest.getInstance(name);
    }

    @Override
    public void update(byte[] bytes, int offset, int length, Output out) {
      digest.update(bytes, offset, length);
    }

    @Override
    public void end(Output out) throws GeneralSecurityException {
      out.length = digest.digest(out.bytes, 0, MAX_DIGEST_BYTES);
    }
  }

  private static final class Hmac extends Hashes {
    private final String name;
    private final byte[] key;
    private Mac mac;

    Hmac(String name, byte[] key) {
      this.name = name;
      this.key = key;
    }

    @Override
    String api() {
      return "Mac.doFinal " + name;
    }

    @Override
    void setUp() throws GeneralSecurityException {
      mac = Mac.getInstance(name);
      mac.init(new SecretKeySpec(key, name));
    }

    @Override
    public void update(byte[] bytes, int offset, int length, Output out) {
      mac.update(bytes, offset, length);
    }

    @Override
    public void end(Output out) throws GeneralSecurityException {
      mac.doFinal(out.bytes, 0);
      out.length = mac.getMacLength();
    }
  }
}
