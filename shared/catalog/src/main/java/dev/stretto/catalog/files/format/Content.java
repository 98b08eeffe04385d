package dev.stretto.catalog.files.format;

import dev.stretto.catalog.Range;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file without scanning it. A text file is one row group, of estimated size,
 * unless it has been cut.
 */
public record Content(Layout layout, List<RowGroup> rowGroups, Sampler sampler) {
  /**
   * Files with equal layouts are read by one call.
   *
   * @param row has a field for each of the reader's columns
   */
  public record Layout(Reader reader, Stored row) {}

  /**
   * @param chunks one for each column
   * @param text where the rows are, in a text file that has been cut
   */
  public record RowGroup(
      long firstRow, long rows, List<ColumnChunk> chunks, @Nullable ByteRange text) {}

  /**
   * @param nulls -1 if not known
   * @param bytes about how many it costs to read
   */
  public record ColumnChunk(@Nullable Range range, long nulls, long bytes) {}

  /** Of some neighbouring rows' values that are not NULL: how many, and how many different. */
  public record Sample(long values, long distinct) {}

  public interface Sampler {
    /**
     * Samples those columns for which it is cheap, by position.
     *
     * @param sorted the columns in which equal values stand together
     */
    Map<Integer, Sample> sample(Set<Integer> sorted);
  }

  public long rows() {
    return rowGroups.stream().mapToLong(RowGroup::rows).sum();
  }
}
