package dev.stretto.exchange.http;

import dev.stretto.exchange.page.PageFormat;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** Cuts a response into pages, copying each byte once. */
final class FrameParser {
  private enum Part {
    PREFIX,
    PAGE,
    ROW_COUNT,
    NOTHING
  }

  private final Consumer<byte[]> pages;
  private Part part = Part.PREFIX;
  private byte[] target = new byte[Integer.BYTES];
  private int filled;
  private long rows;

  FrameParser(Consumer<byte[]> pages) {
    this.pages = pages;
  }

  void accept(Buffer bytes) throws IOException {
    for (int at = 0; at < bytes.length(); ) {
      if (isComplete()) {
        throw new IOException("the stream goes on after its end");
      }
      int count = Math.min(bytes.length() - at, target.length - filled);
      bytes.getBytes(at, at + count, target, filled);
      at += count;
      filled += count;
      if (filled == target.length) {
        onPartRead();
      }
    }
  }

  /** Whether the trailer has come, and agrees with the pages. */
  boolean isComplete() {
    return part == Part.NOTHING;
  }

  private void onPartRead() throws IOException {
    if (part == Part.PREFIX) {
      onPrefix(ByteBuffer.wrap(target).getInt());
    } else if (part == Part.PAGE) {
      rows += PageFormat.rows(target);
      pages.accept(target);
      expect(Part.PREFIX, Integer.BYTES);
    } else {
      long sent = ByteBuffer.wrap(target).getLong();
      if (sent != rows) {
        throw new IOException(sent + " rows were sent, but " + rows + " arrived");
      }
      expect(Part.NOTHING, 0);
    }
  }

  private void onPrefix(int prefix) throws IOException {
    if (prefix > 0) {
      expect(Part.PAGE, prefix);
    } else if (prefix == Wire.ALIVE) {
      expect(Part.PREFIX, Integer.BYTES);
    } else if (prefix == Wire.END) {
      expect(Part.ROW_COUNT, Long.BYTES);
    } else {
      throw new IOException("the stream has an unknown frame");
    }
  }

  private void expect(Part next, int size) {
    part = next;
    target = new byte[size];
    filled = 0;
  }
}
