package cipherbench.protocol;

/** A reply other than {@code ok}. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final String verb;

  private Refusal(String verb, String reason) {
    super(reason);
    this.verb = verb;
  }

  public static Refusal unsupported(String reason) {
    return new Refusal("unsupported", reason);
  }

  public static Refusal rejected(String reason) {
    return new Refusal("rejected", reason);
  }

  public static Refusal error(String reason) {
    return new Refusal("error", reason);
  }
}
