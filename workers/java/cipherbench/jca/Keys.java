package cipherbench.jca;

import cipherbench.protocol.Frame;
import cipherbench.protocol.Refusal;
import java.lang.reflect.Method;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Makes, reads and encodes one primitive's keys. */
public final class Keys {
  /** The JCA's name for the keys. */
  final String name;

  /** What chooses the size or curve, or null where the name does. */
  final AlgorithmParameterSpec parameters;

  /** The DER algorithm identifier of keys that the protocol sends raw, or null. */
  private final byte[] identifier;

  /** Which form of a raw private key to try first, so that only one setup pays for the search. */
  private int form;

  private Keys(String name, AlgorithmParameterSpec parameters, byte[] identifier) {
    this.name = name;
    this.parameters = parameters;
    this.identifier = identifier;
  }

  /** Returns null for a primitive that has no keys here. */
  public static Keys of(String primitive) {
    return switch (primitive) {
      case "rsa-2048" -> rsa(2048);
      case "rsa-3072" -> rsa(3072);
      case "rsa-4096" -> rsa(4096);
      case "p256" -> curve("secp256r1");
      case "p384" -> curve("secp384r1");
      // The JDK reads keys on other curves, and fails only when it uses them.
      case "secp256k1" -> Jca.IS_JDK ? null : curve("secp256k1");
      case "sm2" -> Jca.IS_JDK ? null : curve("sm2p256v1");
      case "ed25519" -> new Keys("Ed25519", null, null);
      case "x25519" -> new Keys("X25519", null, null);
      case "ml-kem-512" -> raw(primitive, "0401");
      case "ml-kem-768" -> raw(primitive, "0402");
      case "ml-kem-1024" -> raw(primitive, "0403");
      case "ml-dsa-44" -> raw(primitive, "0311");
      case "ml-dsa-65" -> raw(primitive, "0312");
      case "ml-dsa-87" -> raw(primitive, "0313");
      case "slh-dsa-sha2-128s" -> raw(primitive, "0314");
      case "slh-dsa-sha2-128f" -> raw(primitive, "0315");
      default -> null;
    };
  }

  /** X25519 as a part of a hybrid, where its keys are raw. */
  static Keys rawX25519() {
    return new Keys("X25519", null, HexFormat.of().parseHex("300506032b656e"));
  }

  private static Keys rsa(int bits) {
    return new Keys("RSA", new RSAKeyGenParameterSpec(bits, RSAKeyGenParameterSpec.F4), null);
  }

  private static Keys curve(String name) {
    return new Keys("EC", new ECGenParameterSpec(name), null);
  }

  /** The arcs are those under NIST's 2.16.840.1.101.3.4. */
  private static Keys raw(String primitive, String arcs) {
    if (Jca.IS_JDK && primitive.startsWith("ml-") && Runtime.version().feature() < 24) {
      throw Refusal.unsupported("ML-KEM and ML-DSA need Java 24 or later");
    }
    byte[] identifier = HexFormat.of().parseHex("300b060960864801650304" + arcs);
    return new Keys(primitive.toUpperCase(Locale.ROOT), null, identifier);
  }

  /** SLH-DSA's private key stands bare in PKCS#8, and not as a choice of seed or key. */
  private boolean hasOneForm() {
    return name.startsWith("SLH-DSA");
  }

  KeyPairGenerator generator() throws GeneralSecurityException {
    KeyPairGenerator generator = Jca.keyPairGenerator(name);
    if (parameters != null) {
      generator.initialize(parameters);
    }
    return generator;
  }

  public PrivateKey readPrivate(byte[] key, byte[] seed) throws GeneralSecurityException {
    KeyFactory factory = Jca.keyFactory(name);
    if (identifier == null) {
      return factory.generatePrivate(new PKCS8EncodedKeySpec(key));
    }
    // Providers differ in which of these they read.
    byte[][] forms =
        hasOneForm()
            ? new byte[][] {key}
            : new byte[][] {tagged(Der.OCTET_STRING, key), tagged(Der.SEED, seed)};
    InvalidKeySpecException refusal = new InvalidKeySpecException("the private key is missing");
    for (; form < forms.length; form++) {
      try {
        if (forms[form].length > 0) {
          return factory.generatePrivate(pkcs8(forms[form]));
        }
      } catch (InvalidKeySpecException e) {
        refusal = e;
      }
    }
    throw refusal;
  }

  private static byte[] tagged(int tag, byte[] value) {
    return value.length == 0 ? value : Der.element(tag, value);
  }

  private PKCS8EncodedKeySpec pkcs8(byte[] key) {
    byte[] version = Der.element(Der.INTEGER, new byte[1]);
    return new PKCS8EncodedKeySpec(
        Der.element(Der.SEQUENCE, version, identifier, Der.element(Der.OCTET_STRING, key)));
  }

  public PublicKey readPublic(byte[] key) throws GeneralSecurityException {
    if (identifier != null) {
      key = Der.element(Der.SEQUENCE, identifier, Der.element(Der.BIT_STRING, new byte[1], key));
    }
    return Jca.keyFactory(name).generatePublic(new X509EncodedKeySpec(key));
  }

  /** What gets the public key of a private one. The JCA has no call for that. */
  Callable<PublicKey> publicOf(PrivateKey key) throws GeneralSecurityException {
    if (key instanceof RSAPrivateCrtKey rsa) {
      KeyFactory factory = Jca.keyFactory(name);
      RSAPublicKeySpec numbers = new RSAPublicKeySpec(rsa.getModulus(), rsa.getPublicExponent());
      return () -> factory.generatePublic(numbers);
    }
    try {
      // Some providers add one.
      Method getter = key.getClass().getMethod("getPublicKey");
      if (getter.canAccess(key) && getter.invoke(key) instanceof PublicKey) {
        return () -> (PublicKey) getter.invoke(key);
      }
    } catch (ReflectiveOperationException e) {
      // Refused below.
    }
    throw Refusal.unsupported(
        Jca.TITLE + " cannot get the public key of a private " + name + " key");
  }

  byte[] encodePublic(PublicKey key) {
    if (identifier == null) {
      return key.getEncoded();
    }
    byte[] bits = Der.contents(Der.contents(key.getEncoded(), 0), 1);
    return Arrays.copyOfRange(bits, 1, bits.length);
  }

  Frame encode(KeyPair pair, Frame reply) {
    reply.with("public_key", encodePublic(pair.getPublic()));
    byte[] encoded = pair.getPrivate().getEncoded();
    if (identifier == null) {
      return reply.with("private_key", encoded);
    }
    byte[] choice = Der.contents(Der.contents(encoded, 0), 2);
    if (hasOneForm()) {
      return reply.with("private_key", choice);
    }
    // A provider stores the expanded key, the seed, or a sequence of the two.
    byte[] value = Der.contents(choice, 0);
    return switch (choice[0]) {
      case Der.OCTET_STRING -> reply.with("private_key", value);
      case Der.SEQUENCE -> reply.with("private_key", Der.contents(value, 1));
      default -> reply.with("seed", value);
    };
  }
}
