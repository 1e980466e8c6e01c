package cipherbench.jca;

import java.security.PrivateKey;
import java.security.PublicKey;

/** Key encapsulation, for which Java 17 has no interface of its own. */
public interface Kem {
  record Sent(byte[] ciphertext, byte[] secret) {}

  interface Sender {
    Sent encapsulate() throws Exception;
  }

  interface Receiver {
    byte[] decapsulate(byte[] ciphertext) throws Exception;
  }

  /** The class whose calls are timed. */
  String api();

  Sender sender(String name, PublicKey key) throws Exception;

  Receiver receiver(String name, PrivateKey key) throws Exception;
}
