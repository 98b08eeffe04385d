package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.stretto.catalog.ScanSource;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.ByteRange;
import dev.stretto.catalog.files.format.Dialect;
import dev.stretto.catalog.files.format.Nested;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.message.Json;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Reads parts of text files that have been cut, which DuckDB's readers cannot. CSV arrives as
 * fields, and JSON as lines for DuckDB to parse.
 *
 * @param fields those that are wanted
 */
public record TextStream(
    Reader reader, List<TextField> fields, List<DataFile> files, List<Part> parts)
    implements ScanSource.Input {

  /** The index is the file's among the stream's. */
  public record Part(DataFile file, int fileIndex, ByteRange bytes) {}

  @Override
  public ArrowReader open(BufferAllocator allocator, int threads) {
    Dialect dialect = reader.dialect();
    List<Integer> columns =
        fields.isEmpty() ? List.of(0) : fields.stream().map(TextField::position).toList();
    CsvRangeReader.Rows rows =
        dialect == null
            ? new CsvRangeReader.Rows(Dialect.LINES, 1, List.of(0))
            : new CsvRangeReader.Rows(dialect, reader.columns(), columns);
    return new CsvRangeReader(allocator, rows, parts, threads);
  }

  /** A FROM item that stands in for the reader's, over the stream of this name. */
  public String over(String name) {
    String filename =
        files.stream()
            .map(file -> SqlText.string(file.path()))
            .collect(Collectors.joining(", ", "[", "][file_index + 1] AS filename"));
    if (reader.dialect() != null || fields.isEmpty()) {
      return "(SELECT *, " + filename + " FROM " + name + ")";
    }
    ObjectNode structure = Json.MAPPER.createObjectNode();
    fields.forEach(field -> structure.put(field.key(), field.type()));
    return "(SELECT %s, file_index, %s FROM (SELECT file_index, json_transform(%s, %s) AS parsed FROM %s))"
        .formatted(
            IntStream.range(0, fields.size())
                .mapToObj(
                    i ->
                        Nested.field("parsed", i)
                            + " AS "
                            + Reader.column(fields.get(i).position()))
                .collect(Collectors.joining(", ")),
            filename,
            Reader.column(0),
            SqlText.string(structure.toString()),
            name);
  }
}
