package dev.stretto.catalog.generated;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import io.trino.tpch.Distributions;
import io.trino.tpch.TextPool;
import java.lang.ref.SoftReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The text that TPC-H cuts its comments from: 300 MB, which take seconds to generate. */
final class TpchText {
  private static final int POOL_BYTES = 300 << 20;
  private static final long MIN_HEAP_BYTES = 550L << 20;
  private static SoftReference<@Nullable TextPool> real = new SoftReference<>(null);

  private TpchText() {}

  /** Held softly, so that a heap that is needed for something else gets it back. */
  static synchronized TextPool real() {
    TextPool pool = real.get();
    if (pool == null) {
      // Checked beforehand, since a server may be set to exit when it runs out of heap.
      if (Runtime.getRuntime().maxMemory() < MIN_HEAP_BYTES) {
        throw new StrettoException(
            ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT,
            "The comment columns of tpch need a Java heap of 600 MB. Leave them out of the query, or give Stretto more memory.");
      }
      pool = new TextPool(POOL_BYTES, Distributions.getDefaultDistributions());
      real = new SoftReference<>(pool);
    }
    return pool;
  }

  /** Gives blank comments. Each column has its own random stream, so the others are unchanged. */
  static TextPool blank() {
    return Blank.INSTANCE;
  }

  private static final class Blank extends TextPool {
    private static final String[] SPACES =
        IntStream.range(0, 256).mapToObj(" "::repeat).toArray(String[]::new);
    private static final Blank INSTANCE = new Blank();

    Blank() {
      super(1, Distributions.getDefaultDistributions());
    }

    @Override
    public int size() {
      return POOL_BYTES;
    }

    @Override
    public String getText(int begin, int end) {
      return SPACES[end - begin];
    }
  }
}
