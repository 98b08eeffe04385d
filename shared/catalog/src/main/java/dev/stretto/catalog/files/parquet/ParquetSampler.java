package dev.stretto.catalog.files.parquet;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Content;
import io.airlift.compress.Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Counts distinct values in a file's largest row group: from the footer, from the size of a
 * dictionary, or from one page of a sorted integer column, whose range says little if keys repeat.
 */
record ParquetSampler(DataFile file, ParquetSchema schema) implements Content.Sampler {
  private static final int MAX_HEADER_BYTES = 4096;
  private static final int MAX_PAGE_BYTES = 2 << 20;
  private static final int SAMPLED_VALUES = 4096;

  @Override
  public Map<Integer, Content.Sample> sample(Set<Integer> sorted) {
    Map<Integer, Content.Sample> samples = new HashMap<>();
    try (RandomAccessFile in = new RandomAccessFile(file.path(), "r")) {
      RowGroup group =
          Collections.max(
              Footers.read(file).getRow_groups(), Comparator.comparing(RowGroup::getNum_rows));
      for (int i = 0; i < schema.leaves().size(); i++) {
        ParquetSchema.Leaves leaves = schema.leaves().get(i);
        Content.Sample sample =
            leaves.scalar() == null
                ? null
                : sample(
                    in, group.getColumns().get(leaves.first()).getMeta_data(), sorted.contains(i));
        if (sample != null) {
          samples.put(i, sample);
        }
      }
    } catch (IOException | RuntimeException corrupt) {
      // These are only estimates. A scan that needs the damaged pages will report them.
    }
    return samples;
  }

  private Content.@Nullable Sample sample(RandomAccessFile in, ColumnMetaData chunk, boolean sorted)
      throws IOException {
    long values =
        chunk.getNum_values()
            - (chunk.isSetStatistics() ? chunk.getStatistics().getNull_count() : 0);
    if (chunk.isSetStatistics() && chunk.getStatistics().getDistinct_count() > 0) {
      return new Content.Sample(values, chunk.getStatistics().getDistinct_count());
    }
    long offset =
        chunk.getDictionary_page_offset() > 0
            ? chunk.getDictionary_page_offset()
            : chunk.getData_page_offset();
    int length = (int) Math.min(MAX_HEADER_BYTES, chunk.getTotal_compressed_size());
    ByteArrayInputStream head = new ByteArrayInputStream(Footers.bytes(in, offset, length));
    PageHeader page = Util.readPageHeader(head);
    if (page.isSetDictionary_page_header()) {
      return outgrewDictionary(chunk)
          ? null
          : new Content.Sample(values, page.getDictionary_page_header().getNum_values());
    }
    return sorted
            && values == chunk.getNum_values()
            && page.isSetData_page_header()
            && page.getData_page_header().getEncoding() == Encoding.PLAIN
            && page.getUncompressed_page_size() <= MAX_PAGE_BYTES
        ? plainValues(
            Footers.bytes(in, offset + length - head.available(), page.getCompressed_page_size()),
            page,
            chunk)
        : null;
  }

  private static boolean outgrewDictionary(ColumnMetaData chunk) {
    return chunk.isSetEncoding_stats()
        && chunk.getEncoding_stats().stream()
            .anyMatch(
                pages ->
                    pages.getPage_type() != PageType.DICTIONARY_PAGE
                        && pages.getEncoding() == Encoding.PLAIN);
  }

  /** A page with no NULL ends with its values. */
  private static Content.@Nullable Sample plainValues(
      byte[] stored, PageHeader header, ColumnMetaData chunk) {
    byte[] page =
        switch (chunk.getCodec()) {
          case UNCOMPRESSED -> stored;
          case SNAPPY -> inflate(new SnappyDecompressor(), stored, header);
          case ZSTD -> inflate(new ZstdDecompressor(), stored, header);
          default -> null;
        };
    if (page == null) {
      return null;
    }
    int width =
        chunk.getType() == org.apache.parquet.format.Type.INT32 ? Integer.BYTES : Long.BYTES;
    int count = Math.min(SAMPLED_VALUES, header.getData_page_header().getNum_values());
    ByteBuffer buffer = ByteBuffer.wrap(page);
    return new Content.Sample(
        count,
        IntStream.rangeClosed(1, count)
            .map(i -> buffer.getInt(page.length - i * width))
            .distinct()
            .count());
  }

  private static byte[] inflate(Decompressor codec, byte[] stored, PageHeader header) {
    byte[] page = new byte[header.getUncompressed_page_size()];
    codec.decompress(stored, 0, stored.length, page, 0, page.length);
    return page;
  }
}
