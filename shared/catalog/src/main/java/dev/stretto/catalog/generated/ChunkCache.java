package dev.stretto.catalog.generated;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.stretto.model.table.TableHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Generates columns, and keeps those of small tables within a share of the heap. */
final class ChunkCache {
  private static final long MAX_BYTES = Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8);
  private static final long MAX_CACHED_ROWS = 2_000_000;

  /** The cost is in making rows, so a table with no more values than this is kept whole. */
  private static final long MAX_EAGER_VALUES = 4_000_000;

  private record Key(TableHandle table, int part, int column) {}

  private final Cache<Key, Chunk> chunks =
      Caffeine.newBuilder()
          .maximumWeight(MAX_BYTES)
          .weigher((Key key, Chunk chunk) -> chunk.bytes())
          .executor(Runnable::run)
          .build();

  List<Chunk> read(TableHandle handle, GeneratedTable table, int part, List<Integer> columns) {
    Map<Integer, Chunk> found = new HashMap<>();
    Map<Integer, Chunk.Builder> missing = new HashMap<>();
    for (int column : columns) {
      Chunk cached = chunks.getIfPresent(new Key(handle, part, column));
      if (cached == null) {
        missing.put(column, builder(table, column));
      } else {
        found.put(column, cached);
      }
    }
    if (!missing.isEmpty()) {
      if (table.rows() * table.columns().size() <= MAX_EAGER_VALUES) {
        IntStream.range(0, table.columns().size())
            .filter(column -> !table.costly(column))
            .forEach(column -> missing.putIfAbsent(column, builder(table, column)));
      }
      table.generate(part, missing);
      missing.forEach((column, builder) -> found.put(column, builder.build()));
      if (table.rows() <= MAX_CACHED_ROWS) {
        found.forEach((column, chunk) -> chunks.put(new Key(handle, part, column), chunk));
      }
    }
    return columns.stream().map(found::get).toList();
  }

  private static Chunk.Builder builder(GeneratedTable table, int column) {
    return new Chunk.Builder(table.columns().get(column).type());
  }
}
