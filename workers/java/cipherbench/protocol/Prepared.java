package cipherbench.protocol;

/** A case between its {@code prepare} and its {@code finish}. */
public interface Prepared {
  Frame describe(Frame reply);

  Frame run(long first, long untimed, long timed) throws Exception;

  long messageBytes();

  Frame finish(String outputPath) throws Exception;
}
