package cipherbench;

import cipherbench.jca.JcaLibrary;
import cipherbench.protocol.Frame;
import cipherbench.protocol.Prepared;
import cipherbench.protocol.Refusal;
import cipherbench.protocol.Task;
import cipherbench.scopes.Case;
import cipherbench.tls.Handshakes;
import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The Java worker: answers the requests of docs/protocol.md through the JCA. */
public final class Worker {
  /** After a case this large, a collection gives its memory back to the system. */
  private static final long LARGE_BYTES = 16 << 20;

  private final Map<Long, Prepared> cases = new HashMap<>();
  private final JcaLibrary library;

  private Worker(JcaLibrary library) {
    this.library = library;
  }

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    InputStream in = new BufferedInputStream(new FileInputStream(FileDescriptor.in));
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    // The JVM may print to the same stream, so the coordinator can ask for a mark before replies.
    String mark = arguments.length > 0 ? arguments[0] : "";
    System.setOut(System.err);
    Worker worker = new Worker(JcaLibrary.chosen());
    for (Frame request = Frame.read(in); request != null; request = Frame.read(in)) {
      worker.answer(request).write(mark, out);
    }
  }

  private Frame answer(Frame request) {
    try {
      return switch (request.verb) {
        case "hello" -> hello(request);
        case "prepare" -> prepare(request);
        case "run" -> run(request);
        case "step" -> step(request);
        case "finish" -> finish(request);
        default -> throw Refusal.unsupported("unknown request `" + request.verb + "`");
      };
    } catch (Refusal refusal) {
      return new Frame(refusal.verb).with("reason", refusal.getMessage());
    } catch (OutOfMemoryError e) {
      long mebibytes = Runtime.getRuntime().maxMemory() >> 20;
      String reason = "out of memory in a heap of " + mebibytes + " MiB; java's -Xmx raises it";
      return new Frame("error").with("reason", reason);
    } catch (Exception | LinkageError e) {
      return new Frame("error").with("reason", e.toString());
    }
  }

  private Frame hello(Frame request) throws Exception {
    request.number("protocol");
    request.refuseLeftovers();
    Frame reply =
        library
            .describe(new Frame("ok").with("protocol", "1"))
            .with("runtime", System.getProperty("java.vm.name") + " " + Runtime.version())
            .with("native_names", "jca")
            .with("jit", "true");
    // The launcher runs `main` on a thread of its own.
    Path thread = Path.of("/proc/thread-self");
    if (Files.isSymbolicLink(thread)) {
      reply.with("thread_id", Files.readSymbolicLink(thread).getFileName().toString());
    }
    return reply;
  }

  private Frame prepare(Frame request) throws Exception {
    long number = request.number("case");
    cases.remove(number);
    Task task = new Task(request);
    Prepared prepared =
        task.primitive.equals("tls13") ? new Handshakes(task) : new Case(task, library);
    cases.put(number, prepared);
    return prepared.describe(new Frame("ok"));
  }

  private Frame run(Frame request) throws Exception {
    long number = request.number("case");
    long first = request.number("first_call");
    long untimed = request.number("untimed");
    long timed = request.number("timed");
    request.refuseLeftovers();
    return find(number).run(first, untimed, timed);
  }

  private Frame step(Frame request) throws Exception {
    long number = request.number("case");
    boolean isNew = request.text("new").equals("true");
    byte[] input = request.bytes("input");
    request.refuseLeftovers();
    if (find(number) instanceof Handshakes handshakes) {
      return handshakes.step(isNew, input);
    }
    throw Refusal.unsupported("only a handshake has steps");
  }

  private Frame finish(Frame request) throws Exception {
    long number = request.number("case");
    String outputPath = request.text("output_path");
    request.refuseLeftovers();
    boolean large = find(number).messageBytes() >= LARGE_BYTES;
    Frame reply = cases.remove(number).finish(outputPath);
    if (large) {
      System.gc();
    }
    return reply;
  }

  private Prepared find(long number) {
    Prepared prepared = cases.get(number);
    if (prepared == null) {
      throw Refusal.error("case " + number + " is not prepared");
    }
    return prepared;
  }
}
