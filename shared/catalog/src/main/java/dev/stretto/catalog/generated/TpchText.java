package dev.stretto.catalog.generated;

import com.google.common.base.Suppliers;
import dev.stretto.catalog.CacheFolder;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import io.trino.tpch.Distributions;
import io.trino.tpch.TextPool;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The text that TPC-H cuts its comments from. Its 300 MB take seconds to generate, so they are kept
 * in the user's cache folder, and mapped into memory rather than held on the heap.
 */
final class TpchText {
  private static final Logger LOG = LoggerFactory.getLogger(TpchText.class);
  private static final int POOL_BYTES = 300 << 20;
  private static final String FILE_NAME = "tpch-text-v1";
  private static final Supplier<TextPool> REAL = Suppliers.memoize(() -> new Mapped(load()));

  private TpchText() {}

  static TextPool real() {
    return REAL.get();
  }

  /** Gives blank comments. Each column has its own random stream, so the others are unchanged. */
  static TextPool blank() {
    return Blank.INSTANCE;
  }

  private static ByteBuffer load() {
    try {
      return cached(CacheFolder.create(), POOL_BYTES);
    } catch (IOException unusable) {
      LOG.debug("Cannot keep TPC-H's text in the cache folder", unusable);
    }
    try (FileChannel scratch =
        FileChannel.open(
            Files.createTempFile(FILE_NAME, null),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      TpchProse.write(Channels.newOutputStream(scratch), POOL_BYTES);
      return scratch.map(FileChannel.MapMode.READ_ONLY, 0, POOL_BYTES);
    } catch (IOException e) {
      throw new StrettoException(
          ErrorCode.GENERIC_INTERNAL_ERROR,
          "The comment columns of tpch need 300 MB in the cache or temporary folder: " + e,
          e);
    }
  }

  /** Processes take turns, and the file gets its name only once it is whole. */
  static ByteBuffer cached(Path folder, int bytes) throws IOException {
    Path file = folder.resolve(FILE_NAME);
    try (FileChannel lock = create(folder.resolve(FILE_NAME + ".lock"))) {
      lock.lock();
      if (file.toFile().length() != bytes) {
        Path draft = folder.resolve(FILE_NAME + ".draft");
        try (FileChannel out = create(draft)) {
          TpchProse.write(Channels.newOutputStream(out), bytes);
          out.force(false);
          Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
          Files.deleteIfExists(draft);
        }
      }
      try (FileChannel in = FileChannel.open(file)) {
        return in.map(FileChannel.MapMode.READ_ONLY, 0, bytes);
      }
    }
  }

  private static FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file,
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE,
        StandardOpenOption.TRUNCATE_EXISTING);
  }

  /** A pool of the full size that generates no text of its own. */
  private abstract static class Borrowed extends TextPool {
    Borrowed() {
      super(1, Distributions.getDefaultDistributions());
    }

    @Override
    public int size() {
      return POOL_BYTES;
    }
  }

  private static final class Mapped extends Borrowed {
    private final ByteBuffer text;

    Mapped(ByteBuffer text) {
      this.text = text;
    }

    @Override
    public String getText(int begin, int end) {
      byte[] bytes = new byte[end - begin];
      text.get(begin, bytes);
      return new String(bytes, StandardCharsets.ISO_8859_1);
    }
  }

  private static final class Blank extends Borrowed {
    private static final String[] SPACES =
        IntStream.range(0, 256).mapToObj(" "::repeat).toArray(String[]::new);
    private static final Blank INSTANCE = new Blank();

    @Override
    public String getText(int begin, int end) {
      return SPACES[end - begin];
    }
  }
}
