package cipherbench.jca;

import cipherbench.protocol.Refusal;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;
import cipherbench.scopes.Output;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.concurrent.Callable;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import javax.crypto.spec.SecretKeySpec;

/** Public-key operations. Each has a method that parses its keys and returns the call. */
final class PublicKeys {
  private enum Kind {
    SIGNATURE,
    ENCRYPTION,
    AGREEMENT,
    HYBRID,
    KEM,
    /** Providers differ in how they write the ciphertext. */
    KEYS_ONLY
  }

  /** What a mode does, and the JCA's name for it. */
  private record Scheme(Kind kind, String name) {}

  private final Task task;
  private final Keys keys;
  private final Kem kem;
  private final Scheme scheme;

  static Algorithm find(Task task, Kem kem) {
    PublicKeys found = new PublicKeys(task, kem);
    return new KeyOperation(task, found.api(), found.setup());
  }

  private PublicKeys(Task task, Kem kem) {
    this.task = task;
    this.kem = kem;
    keys = Keys.of(task.primitive);
    if (keys == null) {
      throw Jca.unknown(task);
    }
    scheme = scheme();
  }

  private KeyOperation.Setup setup() {
    return switch (task.operation) {
      case "keygen" -> this::keygen;
      case "export" -> this::export;
      default ->
          switch (scheme.kind + " " + task.operation) {
            case "SIGNATURE sign" -> this::sign;
            case "SIGNATURE verify" -> this::verify;
            case "ENCRYPTION encrypt", "ENCRYPTION decrypt" -> this::rsaCipher;
            case "AGREEMENT derive" -> this::derive;
            case "AGREEMENT exchange" -> this::exchange;
            case "HYBRID encrypt", "HYBRID decrypt" -> this::hybrid;
            case "KEM encapsulate" -> this::encapsulate;
            case "KEM decapsulate" -> this::decapsulate;
            default -> throw Jca.unknown(task);
          };
    };
  }

  private Scheme scheme() {
    return switch ((keys.name + " " + task.mode).strip()) {
      case "RSA pkcs1-sha256" -> new Scheme(Kind.SIGNATURE, "SHA256withRSA");
      case "RSA pss-sha256" -> signs("RSASSA-PSS", "SHA256withRSA/PSS");
      case "RSA oaep-sha256" -> new Scheme(Kind.ENCRYPTION, "RSA/ECB/OAEPPadding");
      case "RSA pkcs1-encrypt" -> new Scheme(Kind.ENCRYPTION, "RSA/ECB/PKCS1Padding");
      case "EC ecdsa-sha256" -> new Scheme(Kind.SIGNATURE, "SHA256withECDSA");
      case "EC ecdsa-sha384" -> new Scheme(Kind.SIGNATURE, "SHA384withECDSA");
      case "EC sign-sm3" -> new Scheme(Kind.SIGNATURE, "SM3withSM2");
      case "EC encrypt-sm3" -> new Scheme(Kind.KEYS_ONLY, "SM2");
      case "EC ecdh" -> new Scheme(Kind.AGREEMENT, "ECDH");
      case "EC ecdh-aes-128-cbc" -> new Scheme(Kind.HYBRID, "ECDH");
      case "X25519" -> new Scheme(Kind.AGREEMENT, "X25519");
      case "ML-DSA-44", "ML-DSA-65", "ML-DSA-87" -> signs(keys.name, "ML-DSA");
      case "Ed25519", "SLH-DSA-SHA2-128S", "SLH-DSA-SHA2-128F" ->
          new Scheme(Kind.SIGNATURE, keys.name);
      case "ML-KEM-512", "ML-KEM-768", "ML-KEM-1024" -> new Scheme(Kind.KEM, keys.name);
      default -> throw Jca.unknown(task);
    };
  }

  private static Scheme signs(String usualName, String otherName) {
    return new Scheme(Kind.SIGNATURE, Jca.name("Signature", usualName, otherName));
  }

  private String api() {
    return switch (task.operation) {
      case "keygen" -> "KeyPairGenerator.generateKeyPair " + keys.name;
      case "export" -> "PublicKey.getEncoded " + keys.name;
      default ->
          switch (scheme.kind) {
            case SIGNATURE -> "Signature." + task.operation + " " + scheme.name;
            case ENCRYPTION -> "Cipher.doFinal " + scheme.name;
            case AGREEMENT, HYBRID -> "KeyAgreement.generateSecret " + scheme.name;
            case KEM -> kem.api() + " " + task.operation + " " + scheme.name;
            case KEYS_ONLY -> throw Jca.unknown(task);
          };
    };
  }

  private KeyOperation.Call keygen() throws GeneralSecurityException {
    KeyPairGenerator generator = keys.generator();
    return (message, out) -> {
      KeyPair pair = generator.generateKeyPair();
      out.extras = reply -> keys.encode(pair, reply);
    };
  }

  private KeyOperation.Call export() throws GeneralSecurityException {
    Callable<PublicKey> publicKey = keys.publicOf(privateKey());
    return (message, out) -> out.set(keys.encodePublic(publicKey.call()));
  }

  private PrivateKey privateKey() throws GeneralSecurityException {
    return keys.readPrivate(task.privateKey, task.seed);
  }

  private Signature signature() throws GeneralSecurityException {
    Signature signature = Jca.signature(scheme.name);
    if (task.mode.equals("pss-sha256")) {
      signature.setParameter(
          new PSSParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, 32, 1));
    }
    return signature;
  }

  private KeyOperation.Call sign() throws GeneralSecurityException {
    Signature signer = signature();
    signer.initSign(privateKey());
    return (message, out) -> {
      signer.update(message);
      out.set(signer.sign());
    };
  }

  private KeyOperation.Call verify() throws GeneralSecurityException {
    Signature verifier = signature();
    verifier.initVerify(keys.readPublic(task.publicKey));
    return (message, out) -> {
      verifier.update(message);
      if (!verifier.verify(task.signature)) {
        throw new SignatureException("the signature does not match");
      }
      out.bytes[out.length++] = 1;
    };
  }

  private KeyOperation.Call rsaCipher() throws GeneralSecurityException {
    boolean oaep = task.mode.equals("oaep-sha256");
    // Left to itself, the JDK takes SHA-1 for MGF1.
    OAEPParameterSpec parameters =
        oaep
            ? new OAEPParameterSpec(
                "SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT)
            : null;
    Cipher cipher = Jca.cipher(scheme.name);
    if (task.operation.equals("encrypt")) {
      int limit = ((RSAKeyGenParameterSpec) keys.parameters).getKeysize() / 8 - (oaep ? 66 : 11);
      if (task.messageBytes > limit) {
        throw Refusal.unsupported("this key and padding take at most " + limit + " bytes");
      }
      cipher.init(Cipher.ENCRYPT_MODE, keys.readPublic(task.publicKey), parameters);
    } else {
      cipher.init(Cipher.DECRYPT_MODE, privateKey(), parameters);
    }
    return (message, out) -> out.set(cipher.doFinal(message));
  }

  private KeyOperation.Call derive() throws GeneralSecurityException {
    PublicKey peer = keys.readPublic(task.peerKey);
    PrivateKey own = privateKey();
    KeyAgreement agreement = Jca.agreement(scheme.name);
    agreement.init(own);
    return (message, out) -> {
      agreement.doPhase(peer, true);
      out.set(agreement.generateSecret());
    };
  }

  private KeyOperation.Call exchange() throws GeneralSecurityException {
    PublicKey peer = keys.readPublic(task.peerKey);
    KeyPairGenerator generator = keys.generator();
    KeyAgreement agreement = Jca.agreement(scheme.name);
    return (message, out) -> {
      KeyPair pair = generator.generateKeyPair();
      agreement.init(pair.getPrivate());
      agreement.doPhase(peer, true);
      out.set(agreement.generateSecret());
      out.extras = reply -> reply.with("public_key", pair.getPublic().getEncoded());
    };
  }

  private KeyOperation.Call hybrid() throws GeneralSecurityException {
    KeyOperation.Call derive = derive();
    Output secret = new Output();
    MessageDigest sha256 = Jca.digest("SHA-256");
    Cipher cipher = Jca.cipher("AES/CBC/PKCS5Padding");
    int direction = task.operation.equals("encrypt") ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE;
    return (message, out) -> {
      derive.process(message, secret);
      SecretKey key = new SecretKeySpec(sha256.digest(secret.bytes), 0, 16, "AES");
      cipher.init(direction, key, new IvParameterSpec(task.iv));
      out.length = cipher.doFinal(message, 0, message.length, out.bytes);
    };
  }

  private KeyOperation.Call encapsulate() throws Exception {
    Kem.Sender sender = kem.sender(scheme.name, keys.readPublic(task.publicKey));
    return (message, out) -> {
      Kem.Sent sent = sender.encapsulate();
      out.set(sent.ciphertext());
      out.extras = reply -> reply.with("secret", sent.secret());
    };
  }

  private KeyOperation.Call decapsulate() throws Exception {
    Kem.Receiver receiver = kem.receiver(scheme.name, privateKey());
    return (message, out) -> out.set(receiver.decapsulate(message));
  }
}
