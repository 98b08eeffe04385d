package dev.stretto.catalog.files.parquet;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Inspector;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.model.error.StrettoException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;

/** Reads Parquet footers, and remembers them for as long as their files stay the same. */
public final class Footers {
  private static final int TAIL_BYTES = 8;
  private static final int MAX_FOOTER_BYTES = 100 << 20;
  private static final int BYTES_PER_CHUNK = 200;
  private static final int MAX_SCHEMAS = 1_000;

  private final LoadingCache<List<SchemaElement>, ParquetSchema> schemas =
      Caffeine.newBuilder()
          .maximumSize(MAX_SCHEMAS)
          .executor(Runnable::run)
          .build(ParquetSchema::new);
  private final LoadingCache<DataFile, Content> contents =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 8 / BYTES_PER_CHUNK)
          .weigher(
              (DataFile file, Content content) ->
                  2 + content.rowGroups().size() * content.layout().reader().columns())
          .executor(Runnable::run)
          .build(this::content);

  public Inspector inspector() {
    List<Optional<Content>> found = new ArrayList<>();
    return new Inspector() {
      @Override
      public void add(List<DataFile> files) {
        found.addAll(files.parallelStream().map(contents::get).map(Optional::of).toList());
      }

      @Override
      public List<Optional<Content>> contents() {
        return found;
      }
    };
  }

  private Content content(DataFile file) {
    try {
      FileMetaData footer = read(file);
      ParquetSchema schema = schemas.get(footer.getSchema());
      List<Content.RowGroup> groups = new ArrayList<>();
      long firstRow = 0;
      for (RowGroup group : footer.getRow_groups()) {
        if (group.getNum_rows() > 0) {
          groups.add(
              new Content.RowGroup(firstRow, group.getNum_rows(), chunks(group, schema), null));
          firstRow += group.getNum_rows();
        }
      }
      return new Content(schema.layout(), groups, new ParquetSampler(file, schema));
    } catch (StrettoException known) {
      throw known;
    } catch (IOException | RuntimeException e) {
      file.requireUnchanged();
      throw file.bad("cannot be read as Parquet: " + e.getMessage());
    }
  }

  static FileMetaData read(DataFile file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.path(), "r")) {
      byte[] tail =
          bytes(in, Math.max(0, file.size() - TAIL_BYTES), (int) Math.min(TAIL_BYTES, file.size()));
      String magic = new String(tail, StandardCharsets.ISO_8859_1);
      if (tail.length < TAIL_BYTES || !magic.endsWith("PAR1")) {
        throw new IOException(magic.endsWith("PARE") ? "it is encrypted" : whyNoFooter(file));
      }
      int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
      if (length <= 0 || length > Math.min(MAX_FOOTER_BYTES, file.size() - TAIL_BYTES)) {
        throw new IOException("its footer claims to have " + length + " bytes");
      }
      return Util.readFileMetaData(
          new ByteArrayInputStream(bytes(in, file.size() - TAIL_BYTES - length, length)));
    }
  }

  private static String whyNoFooter(DataFile file) {
    return FileName.of(file.path()).format() == null
        ? "it has no footer, and its name has no CSV or JSON extension. Start its name with _ if it holds no data."
        : "it has no footer, so it is incomplete or of another format";
  }

  static byte[] bytes(RandomAccessFile in, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    in.seek(offset);
    in.readFully(bytes);
    return bytes;
  }

  private static List<Content.ColumnChunk> chunks(RowGroup group, ParquetSchema schema) {
    List<Content.ColumnChunk> chunks = new ArrayList<>(schema.leaves().size());
    for (ParquetSchema.Leaves leaves : schema.leaves()) {
      long bytes = 0;
      for (int leaf = leaves.first(); leaf < leaves.end(); leaf++) {
        bytes += group.getColumns().get(leaf).getMeta_data().getTotal_uncompressed_size();
      }
      ColumnMetaData first = group.getColumns().get(leaves.first()).getMeta_data();
      Statistics statistics = first.getStatistics();
      Stored column = schema.layout().row().children().get(chunks.size());
      chunks.add(
          leaves.scalar() == null || statistics == null
              ? new Content.ColumnChunk(null, -1, bytes)
              : new Content.ColumnChunk(
                  ChunkRanges.of(statistics, leaves.scalar(), column),
                  statistics.isSetNull_count() ? statistics.getNull_count() : -1,
                  bytes));
    }
    return chunks;
  }
}
