package dev.stretto.exchange.buffer;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt's pages on disk. The system deletes the file when it is closed or the process dies.
 */
final class SpillFile {
  private static final Logger LOG = LoggerFactory.getLogger(SpillFile.class);

  /** Bounds the native copy of a heap buffer that the JDK keeps for each thread. */
  private static final int MAX_TRANSFER = 256 << 10;

  private final FileChannel channel;
  private long size;

  SpillFile(Path folder) throws IOException {
    channel =
        FileChannel.open(
            Files.createTempFile(folder, "output-", ".pages"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** Called by one thread. Returns the page's position. */
  long append(byte[] page) throws IOException {
    long position = size;
    for (int done = 0; done < page.length; ) {
      done += channel.write(part(page, done), position + done);
    }
    size += page.length;
    return position;
  }

  byte[] read(long position, int length) throws IOException {
    byte[] page = new byte[length];
    for (int done = 0; done < length; ) {
      int read = channel.read(part(page, done), position + done);
      if (read < 0) {
        throw new EOFException("The spill file is cut short");
      }
      done += read;
    }
    return page;
  }

  private static ByteBuffer part(byte[] page, int from) {
    return ByteBuffer.wrap(page, from, Math.min(MAX_TRANSFER, page.length - from));
  }

  void close() {
    try {
      channel.close();
    } catch (IOException e) {
      LOG.warn("Could not close a spill file", e);
    }
  }
}
