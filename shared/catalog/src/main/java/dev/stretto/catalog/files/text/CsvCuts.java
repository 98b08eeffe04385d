package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Dialect;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds where a large CSV file can be cut between rows. It reads from the start, so a quoted line
 * break is never taken for a row's end. A file that is irregular in any way is left whole.
 */
final class CsvCuts {
  private static final int PART_BYTES = 4 << 20;
  private static final int BYTE_ORDER_MARK_BYTES = 3;

  record Part(ByteRange bytes, long rows) {}

  private CsvCuts() {}

  /**
   * Empty unless it finds as many rows as the parser did.
   *
   * @param firstLine that of the first row, in a file whose lines all end with a line feed
   */
  static List<Part> of(DataFile file, Dialect dialect, int width, long firstLine, long rows) {
    if (file.size() <= PART_BYTES
        || FileName.of(file.path()).compression() != FileName.Compression.NONE
        || Math.max(dialect.delimiter(), dialect.quote()) > Byte.MAX_VALUE) {
      return List.of();
    }
    try {
      ByteRange data = new ByteRange(offsetOf(file, firstLine), file.size());
      try (CsvBlocks blocks = new CsvBlocks(file, dialect, width, data)) {
        List<Part> parts = cut(blocks, data);
        return parts.stream().mapToLong(Part::rows).sum() == rows ? parts : List.of();
      }
    } catch (IOException e) {
      throw TextBytes.damaged(file, e);
    }
  }

  private static long offsetOf(DataFile file, long line) throws IOException {
    try (InputStream in = new BufferedInputStream(TextBytes.open(file))) {
      if (line == 1) {
        String start = new String(in.readNBytes(BYTE_ORDER_MARK_BYTES), StandardCharsets.UTF_8);
        return start.equals("\uFEFF") ? BYTE_ORDER_MARK_BYTES : 0;
      }
      long offset = 0;
      for (long lines = 1; lines < line && offset < file.size(); offset++) {
        lines += in.read() == '\n' ? 1 : 0;
      }
      return offset;
    }
  }

  private static List<Part> cut(CsvBlocks blocks, ByteRange data) throws IOException {
    List<Part> parts = new ArrayList<>();
    long start = data.start();
    long end = start;
    long rows = 0;
    while (blocks.next()) {
      if (!isRegular(blocks)) {
        return List.of();
      }
      if (end - start >= PART_BYTES) {
        parts.add(new Part(new ByteRange(start, end), rows));
        start = end;
        rows = 0;
      }
      end = Math.min(data.end(), end + blocks.length());
      rows += blocks.rows();
    }
    parts.add(new Part(new ByteRange(start, end), rows));
    return blocks.isExhausted() ? parts : List.of();
  }

  private static boolean isRegular(CsvBlocks blocks) {
    for (int row = 0, field = 0; row < blocks.rows(); row++) {
      for (int left = blocks.width; left > 0; left--, field++) {
        if (blocks.terminator(field) != (left == 1 ? '\n' : blocks.delimiter)
            || (blocks.isQuoted()
                && !isWellQuoted(blocks, blocks.start(field), blocks.end(field)))) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether the field has no quote, or has one at each end and only pairs between. */
  private static boolean isWellQuoted(CsvBlocks blocks, int start, int end) {
    byte[] bytes = blocks.bytes;
    int enclosed =
        end - start > 1 && bytes[start] == blocks.quote && bytes[end - 1] == blocks.quote ? 1 : 0;
    for (int at = start + enclosed; at < end - enclosed; at++) {
      if (bytes[at] == blocks.quote
          && (enclosed == 0 || ++at == end - 1 || bytes[at] != blocks.quote)) {
        return false;
      }
    }
    return true;
  }
}
