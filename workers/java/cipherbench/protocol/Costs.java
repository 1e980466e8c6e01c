package cipherbench.protocol;

/** The parameters of a password hash. Those that it does not have are 0. */
public record Costs(int memoryKib, int iterations, int lanes, int n, int r, int p, int cost) {
  static Costs read(Frame request) {
    return new Costs(
        request.smallNumber("memory_kib"),
        request.smallNumber("iterations"),
        request.smallNumber("lanes"),
        request.smallNumber("n"),
        request.smallNumber("r"),
        request.smallNumber("p"),
        request.smallNumber("cost"));
  }

  /** Costs that take no time, to learn whether the library takes the rest. */
  public Costs least() {
    // A FIPS provider wants 1000 iterations of PBKDF2.
    return new Costs(8 * lanes, memoryKib > 0 ? 1 : Math.min(iterations, 1000), lanes, 2, r, 1, 4);
  }
}
