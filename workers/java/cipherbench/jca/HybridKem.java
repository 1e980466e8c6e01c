package cipherbench.jca;

import cipherbench.protocol.Frame;
import cipherbench.protocol.Refusal;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;
import java.security.InvalidKeyException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.util.Arrays;
import java.util.concurrent.Callable;
import javax.crypto.KeyAgreement;

/** X25519MLKEM768, put together from the library's two halves as TLS does it. */
final class HybridKem {
  /** X25519's part comes last in each key, ciphertext and secret. */
  private static final int X25519_BYTES = 32;

  private final Task task;
  private final Kem kem;
  private final Keys kemKeys = Keys.of("ml-kem-768");
  private final Keys curveKeys = Keys.rawX25519();

  private HybridKem(Task task, Kem kem) {
    this.task = task;
    this.kem = kem;
  }

  static Algorithm find(Task task, Kem kem) {
    HybridKem hybrid = new HybridKem(task, kem);
    KeyOperation.Setup setup =
        switch (task.mode + task.operation) {
          case "keygen" -> hybrid::keygen;
          case "export" -> hybrid::export;
          case "encapsulate" -> hybrid::encapsulate;
          case "decapsulate" -> hybrid::decapsulate;
          default -> throw Jca.unknown(task);
        };
    return new KeyOperation(task, "ML-KEM-768 and X25519 " + task.operation, setup);
  }

  private static byte[] first(byte[] both) {
    return Arrays.copyOf(both, Math.max(both.length - X25519_BYTES, 0));
  }

  private static byte[] second(byte[] both) {
    return Arrays.copyOfRange(both, Math.max(both.length - X25519_BYTES, 0), both.length);
  }

  private static byte[] joined(byte[] first, byte[] second) {
    byte[] both = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, both, first.length, second.length);
    return both;
  }

  private PrivateKey kemPrivate() throws Exception {
    return kemKeys.readPrivate(first(task.privateKey), first(task.seed));
  }

  private PrivateKey curvePrivate() throws Exception {
    byte[] scalar = second(task.seed.length > 0 ? task.seed : task.privateKey);
    return curveKeys.readPrivate(scalar, new byte[0]);
  }

  private KeyOperation.Call keygen() throws Exception {
    KeyPairGenerator kemGenerator = kemKeys.generator();
    KeyPairGenerator curveGenerator = curveKeys.generator();
    return (message, out) -> {
      KeyPair kemPair = kemGenerator.generateKeyPair();
      KeyPair curvePair = curveGenerator.generateKeyPair();
      out.extras = reply -> encode(kemPair, curvePair, reply);
    };
  }

  private void encode(KeyPair kemPair, KeyPair curvePair, Frame reply) {
    Frame first = kemKeys.encode(kemPair, new Frame(""));
    Frame second = curveKeys.encode(curvePair, new Frame(""));
    reply.with("public_key", joined(first.bytes("public_key"), second.bytes("public_key")));
    byte[] seed = first.bytes("seed");
    byte[] key = seed.length > 0 ? seed : first.bytes("private_key");
    reply.with(seed.length > 0 ? "seed" : "private_key", joined(key, second.bytes("private_key")));
  }

  private KeyOperation.Call export() throws Exception {
    Callable<PublicKey> first = kemKeys.publicOf(kemPrivate());
    Callable<PublicKey> second = curveKeys.publicOf(curvePrivate());
    return (message, out) ->
        out.set(joined(kemKeys.encodePublic(first.call()), curveKeys.encodePublic(second.call())));
  }

  private KeyOperation.Call encapsulate() throws Exception {
    Kem.Sender sender = kem.sender(kemKeys.name, kemKeys.readPublic(first(task.publicKey)));
    PublicKey peer = curveKeys.readPublic(second(task.publicKey));
    KeyPairGenerator generator = curveKeys.generator();
    KeyAgreement agreement = Jca.agreement(curveKeys.name);
    return (message, out) -> {
      Kem.Sent sent = sender.encapsulate();
      KeyPair own = generator.generateKeyPair();
      agreement.init(own.getPrivate());
      agreement.doPhase(peer, true);
      byte[] secret = joined(sent.secret(), agreement.generateSecret());
      out.set(joined(sent.ciphertext(), curveKeys.encodePublic(own.getPublic())));
      out.extras = reply -> reply.with("secret", secret);
    };
  }

  private KeyOperation.Call decapsulate() throws Exception {
    Kem.Receiver receiver = kem.receiver(kemKeys.name, kemPrivate());
    KeyAgreement agreement = Jca.agreement(curveKeys.name);
    agreement.init(curvePrivate());
    return (message, out) -> {
      byte[] secret = receiver.decapsulate(first(message));
      try {
        agreement.doPhase(curveKeys.readPublic(second(message)), true);
      } catch (InvalidKeyException e) {
        throw Refusal.rejected(e.toString());
      }
      out.set(joined(secret, agreement.generateSecret()));
    };
  }
}
