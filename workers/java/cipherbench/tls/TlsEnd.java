package cipherbench.tls;

import cipherbench.protocol.Refusal;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;

/** A client or a server, with its settings and at most one connection, on bytes in memory. */
final class TlsEnd {
  private static final int BUFFER_BYTES = 1 << 15;

  private final SSLContext context;
  private final SSLParameters parameters;
  private final boolean isClient;
  private final boolean resumes;
  private final ByteBuffer nothing = ByteBuffer.allocate(0);
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private SSLEngine engine;
  private boolean isDone;

  TlsEnd(SSLContext context, SSLParameters parameters, boolean isClient, boolean resumes) {
    this.context = context;
    this.parameters = parameters;
    this.isClient = isClient;
    this.resumes = resumes;
  }

  /** Drops the last connection, and begins another. */
  void connect() throws SSLException {
    // A client keeps a ticket only for a peer that has a port.
    engine =
        isClient
            ? context.createSSLEngine("server.test", resumes ? 443 : -1)
            : context.createSSLEngine();
    engine.setUseClientMode(isClient);
    engine.setSSLParameters(parameters);
    engine.beginHandshake();
    isDone = false;
  }

  /** Takes what the peer sent, and appends all that it has to send. */
  void step(ByteBuffer input, ByteArrayOutputStream output) throws SSLException {
    if (engine == null) {
      throw Refusal.error("no connection is open");
    }
    try {
      while (advance(input, output)) {
        buffer.clear();
      }
    } catch (SSLException e) {
      if (e.getCause() instanceof CertificateException) {
        throw Refusal.rejected(e.getMessage());
      }
      throw e;
    }
  }

  private boolean advance(ByteBuffer input, ByteArrayOutputStream output) throws SSLException {
    SSLEngineResult result;
    switch (engine.getHandshakeStatus()) {
      case NEED_TASK -> {
        engine.getDelegatedTask().run();
        return true;
      }
      case NEED_WRAP -> {
        result = engine.wrap(nothing, buffer);
        output.write(buffer.array(), 0, buffer.position());
      }
      default -> {
        if (!input.hasRemaining()) {
          return false;
        }
        result = engine.unwrap(input, buffer);
      }
    }
    isDone |= result.getHandshakeStatus() == SSLEngineResult.HandshakeStatus.FINISHED;
    return result.getStatus() == SSLEngineResult.Status.OK;
  }

  boolean isDone() {
    return isDone;
  }

  /** Empty before Java 25, which brought the exporter. */
  byte[] exportedKey() throws ReflectiveOperationException {
    if (Runtime.version().feature() < 25) {
      return new byte[0];
    }
    return (byte[])
        ExtendedSSLSession.class
            .getMethod("exportKeyingMaterialData", String.class, byte[].class, int.class)
            .invoke(engine.getSession(), "EXPORTER-cipherbench", null, 32);
  }
}
