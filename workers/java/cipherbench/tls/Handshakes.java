package cipherbench.tls;

import cipherbench.jca.Jca;
import cipherbench.protocol.Frame;
import cipherbench.protocol.Prepared;
import cipherbench.protocol.Refusal;
import cipherbench.protocol.Task;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** A prepared case of TLS handshakes: passes each end's flights to the other, on two clocks. */
public final class Handshakes implements Prepared {
  /** The client's hello, the server's flight, the client's Finished, the ticket, and nothing. */
  private static final int STEPS = 5;

  /** The client and the server, as in the arrays below. */
  private final TlsEnd[] ends;

  private final Sent[] sent = {new Sent(), new Sent()};
  private final int timedEnd;
  private final String api;
  private final int certificateBytes;
  private final boolean resumes;
  private boolean hasTicket;

  public Handshakes(Task task) throws Exception {
    timedEnd = List.of("client", "server").indexOf(task.operation);
    if (timedEnd < 0 || !task.mode.isEmpty() || task.setsUp || task.chunkBytes > 0 || !Jca.IS_JDK) {
      throw Jca.unknown(task);
    }
    TlsSettings settings = new TlsSettings(task);
    ends = new TlsEnd[] {settings.client(), settings.server()};
    api = settings.api();
    certificateBytes = task.leaf.length + task.intermediate.length;
    resumes = task.resumed;
  }

  @Override
  public Frame describe(Frame reply) {
    return reply.with("api", api);
  }

  @Override
  public Frame run(long first, long untimed, long timed) throws Exception {
    shake(untimed + (resumes && !hasTicket ? 1 : 0));
    forget();
    long[] clocks = shake(timed);
    return new Frame("ok")
        .with("wall_ns", Long.toString(clocks[timedEnd]))
        .with("peer_ns", Long.toString(clocks[1 - timedEnd]));
  }

  /** Returns each end's nanoseconds. */
  private long[] shake(long count) throws Exception {
    long[] clocks = new long[2];
    for (long left = count; left > 0; left--) {
      forget();
      TlsSettings.forgetCertificates();
      int serversFlight = 0;
      long since = System.nanoTime();
      for (int step = 0; step < STEPS; step++) {
        int own = step % 2;
        if (step < 2) {
          ends[own].connect();
        }
        ends[own].step(sent[1 - own].unread(), sent[own]);
        serversFlight = step == 1 ? sent[1].size() : serversFlight;
        long now = System.nanoTime();
        clocks[own] += now - since;
        since = now;
      }
      // JSSE does not tell whether it resumed, but only a full handshake has certificates.
      boolean resumed = serversFlight - sent[1].firstRecordBytes() < certificateBytes;
      if (!ends[0].isDone() || !ends[1].isDone() || resumed != hasTicket) {
        throw Refusal.error("a handshake did not end, or not as the kind that was asked for");
      }
      hasTicket = resumes;
    }
    return clocks;
  }

  private void forget() {
    sent[0].reset();
    sent[1].reset();
  }

  public Frame step(boolean isNew, byte[] input) throws Exception {
    TlsEnd end = ends[timedEnd];
    if (isNew) {
      end.connect();
    }
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    end.step(ByteBuffer.wrap(input), output);
    Frame reply = new Frame("ok").with("output", output.toByteArray());
    return end.isDone() ? reply.with("done", "true").with("secret", end.exportedKey()) : reply;
  }

  @Override
  public long messageBytes() {
    return 0;
  }

  @Override
  public Frame finish(String outputPath) {
    return new Frame("ok")
        .with("client_sent", sent[0].toByteArray())
        .with("server_sent", sent[1].toByteArray());
  }

  /** All that one end has sent in this handshake. */
  private static final class Sent extends ByteArrayOutputStream {
    private int read;

    ByteBuffer unread() {
      ByteBuffer rest = ByteBuffer.wrap(buf, read, count - read);
      read = count;
      return rest;
    }

    int firstRecordBytes() {
      return ByteBuffer.wrap(buf).getChar(3);
    }

    @Override
    public void reset() {
      super.reset();
      read = 0;
    }
  }
}
