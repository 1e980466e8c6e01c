package cipherbench.bouncycastle;

import cipherbench.jca.Derivations;
import cipherbench.jca.Jca;
import cipherbench.protocol.Costs;
import cipherbench.protocol.Task;
import cipherbench.scopes.Algorithm;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.generators.BCrypt;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.generators.PKCS5S2ParametersGenerator;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.crypto.params.Argon2Parameters;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.util.Arrays;

/** Password hashes and key derivation, from Bouncy Castle's generators. */
record Generators(Task task) {
  private static final int MAX_BCRYPT_BYTES = 72;

  static Algorithm find(Task task) {
    Generators all = new Generators(task);
    return switch ((task.primitive + " " + task.mode).strip()) {
      case "argon2id" -> all.of("Argon2BytesGenerator.generateBytes", all::argon2id);
      case "scrypt" -> all.of("SCrypt.generate", all::scrypt);
      case "bcrypt" -> all.of("BCrypt.generate", all::bcrypt);
      case "sha256 pbkdf2", "sha512 pbkdf2" -> all.of("PKCS5S2ParametersGenerator", all::pbkdf2);
      case "sha256 hkdf", "sha512 hkdf" -> all.of("HKDFBytesGenerator.generateBytes", all::hkdf);
      default -> throw Jca.unknown(task);
    };
  }

  private Algorithm of(String api, Derivations.Call call) {
    return new Derivations(task, api, () -> call);
  }

  private Digest digest() {
    return task.primitive.equals("sha256") ? new SHA256Digest() : new SHA512Digest();
  }

  private byte[] argon2id(byte[] password, Costs costs) {
    Argon2BytesGenerator generator = new Argon2BytesGenerator();
    generator.init(
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withVersion(Argon2Parameters.ARGON2_VERSION_13)
            .withMemoryAsKB(costs.memoryKib())
            .withIterations(costs.iterations())
            .withParallelism(costs.lanes())
            .withSalt(task.salt)
            .build());
    byte[] output = new byte[task.outputBytes];
    generator.generateBytes(password, output);
    return output;
  }

  private byte[] scrypt(byte[] password, Costs costs) {
    return SCrypt.generate(password, task.salt, costs.n(), costs.r(), costs.p(), task.outputBytes);
  }

  /** This call adds no NUL, and returns the last byte too, which {@code $2b$} drops. */
  @SuppressWarnings("deprecation") // What replaces it is missing from older releases.
  private byte[] bcrypt(byte[] password, Costs costs) {
    byte[] closed =
        password.length < MAX_BCRYPT_BYTES ? Arrays.append(password, (byte) 0) : password;
    return Arrays.copyOf(BCrypt.generate(closed, task.salt, costs.cost()), task.outputBytes);
  }

  private byte[] pbkdf2(byte[] password, Costs costs) {
    PKCS5S2ParametersGenerator generator = new PKCS5S2ParametersGenerator(digest());
    generator.init(password, task.salt, costs.iterations());
    return ((KeyParameter) generator.generateDerivedParameters(8 * task.outputBytes)).getKey();
  }

  private byte[] hkdf(byte[] key, Costs costs) {
    HKDFBytesGenerator generator = new HKDFBytesGenerator(digest());
    generator.init(new HKDFParameters(key, task.salt, task.info));
    byte[] output = new byte[task.outputBytes];
    generator.generateBytes(output, 0, output.length);
    return output;
  }
}
