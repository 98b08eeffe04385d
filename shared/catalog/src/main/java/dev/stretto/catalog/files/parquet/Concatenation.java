package dev.stretto.catalog.files.parquet;

import dev.stretto.catalog.files.folder.DataFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Joins Parquet files of one schema by copying their row groups as they are. */
public final class Concatenation {
  private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);

  private Concatenation() {}

  /** Appends the others' rows to the first file, durably. It is no valid file meanwhile. */
  public static void intoFirst(List<Path> files) throws IOException {
    if (files.size() == 1) {
      return;
    }
    FileMetaData joined = footer(files.get(0));
    try (FileChannel out =
        FileChannel.open(files.get(0), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      out.truncate(footerStart(out)).position(out.size());
      for (Path file : files.subList(1, files.size())) {
        FileMetaData footer = footer(file);
        if (!footer.getSchema().equals(joined.getSchema())) {
          throw new IOException(file + " has another schema than " + files.get(0));
        }
        long shift = out.position() - MAGIC.length;
        footer.getRow_groups().forEach(group -> joined.addToRow_groups(moved(group, shift)));
        joined.setNum_rows(joined.getNum_rows() + footer.getNum_rows());
        copyPages(file, out);
      }

      ByteArrayOutputStream footer = new ByteArrayOutputStream();
      Util.writeFileMetaData(joined, footer);
      footer.write(lengthBuffer().putInt(footer.size()).array());
      footer.write(MAGIC);
      footer.writeTo(Channels.newOutputStream(out));
      out.force(true);
    }
  }

  private static FileMetaData footer(Path file) throws IOException {
    return Footers.read(new DataFile(file.toString(), Files.size(file), 0));
  }

  private static long footerStart(FileChannel file) throws IOException {
    long end = file.size() - MAGIC.length - Integer.BYTES;
    ByteBuffer length = lengthBuffer();
    file.read(length, end);
    return end - length.getInt(0);
  }

  private static ByteBuffer lengthBuffer() {
    return ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static void copyPages(Path file, FileChannel out) throws IOException {
    try (FileChannel in = FileChannel.open(file)) {
      long end = footerStart(in);
      for (long at = MAGIC.length; at < end; ) {
        at += in.transferTo(at, end - at, out);
      }
    }
  }

  private static RowGroup moved(RowGroup group, long shift) {
    group.unsetOrdinal();
    if (group.isSetFile_offset()) {
      group.setFile_offset(group.getFile_offset() + shift);
    }
    for (ColumnChunk chunk : group.getColumns()) {
      // Page indexes are optional, and have offsets inside them.
      chunk.unsetOffset_index_offset();
      chunk.unsetOffset_index_length();
      chunk.unsetColumn_index_offset();
      chunk.unsetColumn_index_length();
      chunk.setFile_offset(0);
      ColumnMetaData pages = chunk.getMeta_data();
      pages.setData_page_offset(pages.getData_page_offset() + shift);
      if (pages.getDictionary_page_offset() > 0) {
        pages.setDictionary_page_offset(pages.getDictionary_page_offset() + shift);
      }
      if (pages.isSetBloom_filter_offset()) {
        pages.setBloom_filter_offset(pages.getBloom_filter_offset() + shift);
      }
    }
    return group;
  }
}
