package cipherbench.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/** One message of the protocol. Reading a field takes it out, so whatever is left is unknown. */
public final class Frame {
  public static final int MAX_FIELD_BYTES = 16 << 20;

  public final String verb;
  private final Map<String, byte[]> fields = new LinkedHashMap<>();

  public Frame(String verb) {
    this.verb = verb;
  }

  /** Returns null at the end of the input. */
  public static Frame read(InputStream in) throws IOException {
    in.mark(1);
    if (in.read() < 0) {
      return null;
    }
    in.reset();
    Frame frame = new Frame(readLine(in));
    for (String header = readLine(in); !header.isEmpty(); header = readLine(in)) {
      int space = header.indexOf(' ');
      int length = Integer.parseInt(header.substring(space + 1));
      frame.fields.put(header.substring(0, space), in.readNBytes(length));
      if (in.read() != '\n') {
        throw new IOException("a field is not as long as its header says: " + header);
      }
    }
    return frame;
  }

  private static String readLine(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new IOException("the input ends inside a request");
      }
      line.append((char) next);
    }
    return line.toString();
  }

  /** Writes the frame in one piece, so that nothing that the JVM prints falls inside it. */
  public void write(String mark, OutputStream stream) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write((mark + verb + "\n").getBytes(UTF_8));
    for (Map.Entry<String, byte[]> field : fields.entrySet()) {
      out.write((field.getKey() + " " + field.getValue().length + "\n").getBytes(UTF_8));
      out.write(field.getValue());
      out.write('\n');
    }
    out.write('\n');
    out.writeTo(stream);
  }

  public Frame with(String name, byte[] value) {
    if (value.length > 0) {
      fields.put(name, value);
    }
    return this;
  }

  public Frame with(String name, String value) {
    return with(name, value.getBytes(UTF_8));
  }

  public byte[] bytes(String name) {
    byte[] value = fields.remove(name);
    return value == null ? new byte[0] : value;
  }

  public String text(String name) {
    return new String(bytes(name), UTF_8);
  }

  public long number(String name) {
    if (!fields.containsKey(name)) {
      throw Refusal.error("`" + name + "` is missing");
    }
    return number(name, 0, 0);
  }

  long number(String name, long least, long absent) {
    String text = text(name);
    if (text.isEmpty()) {
      return absent;
    }
    try {
      long number = Long.parseLong(text);
      if (number >= least) {
        return number;
      }
    } catch (NumberFormatException e) {
      // Refused below, like a number that is too small.
    }
    throw Refusal.unsupported("`" + name + "` cannot be " + text);
  }

  /** A positive number that fits an int, or 0 where it is left out. */
  int smallNumber(String name) {
    long number = number(name, 1, 0);
    if (number > Integer.MAX_VALUE) {
      throw Refusal.unsupported("Java takes at most " + Integer.MAX_VALUE + " for `" + name + "`");
    }
    return (int) number;
  }

  public void refuseLeftovers() {
    if (!fields.isEmpty()) {
      throw Refusal.unsupported("unknown field `" + fields.keySet().iterator().next() + "`");
    }
  }
}
