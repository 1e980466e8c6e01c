import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.bouncycastle.crypto.generators.Argon2BytesGenerator;
import org.bouncycastle.crypto.params.Argon2Parameters;

/**
 * A server that runs one hash at a time on each core, as advised. It takes an algorithm, its costs,
 * and the arrivals in seconds, the last two joined by commas. It prints the CPU seconds of one
 * hash, and then the seconds that each login took.
 */
final class LoginServer {
  private static final Duration SPELL = Duration.ofSeconds(2);

  private final Argon2Parameters parameters;

  private LoginServer(int[] costs) {
    parameters =
        new Argon2Parameters.Builder(Argon2Parameters.ARGON2_id)
            .withMemoryAsKB(costs[0])
            .withIterations(costs[1])
            .withParallelism(costs[2])
            .withSalt(new byte[16])
            .build();
  }

  private double logIn(long arrived) {
    Argon2BytesGenerator generator = new Argon2BytesGenerator();
    generator.init(parameters);
    generator.generateBytes("hunter2".getBytes(StandardCharsets.UTF_8), new byte[32]);
    return (System.nanoTime() - arrived) / 1e9;
  }

  /** Until the heap has all of its pages, as in a server that has run for a while. */
  private void warmUp(ExecutorService threads, int cores) throws Exception {
    Callable<Double> login = () -> logIn(0);
    long pagesBefore;
    do {
      pagesBefore = residentPages();
      for (long end = System.nanoTime() + SPELL.toNanos(); System.nanoTime() < end; ) {
        threads.invokeAll(Collections.nCopies(cores, login));
      }
    } while (residentPages() > 1.01 * pagesBefore);
  }

  private static long residentPages() throws IOException {
    return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  public static void main(String[] arguments) throws Exception {
    if (!arguments[0].equals("argon2id")) {
      throw new IllegalArgumentException("this server has no " + arguments[0]);
    }
    int[] costs = Arrays.stream(arguments[1].split(",")).mapToInt(Integer::parseInt).toArray();
    LoginServer server = new LoginServer(costs);
    int cores = Runtime.getRuntime().availableProcessors();
    ExecutorService threads = Executors.newFixedThreadPool(cores);
    server.warmUp(threads, cores);

    List<Future<Double>> logins = new ArrayList<>();
    Duration before = cpuTime();
    long start = System.nanoTime();
    for (String arrival : arguments[2].split(",")) {
      long arrived = start + (long) (1e9 * Double.parseDouble(arrival));
      TimeUnit.NANOSECONDS.sleep(arrived - System.nanoTime());
      logins.add(threads.submit(() -> server.logIn(arrived)));
    }
    threads.shutdown();
    threads.awaitTermination(1, TimeUnit.HOURS);
    System.out.println(cpuTime().minus(before).toNanos() / 1e9 / logins.size());
    for (Future<Double> login : logins) {
      System.out.println(login.get());
    }
  }
}
