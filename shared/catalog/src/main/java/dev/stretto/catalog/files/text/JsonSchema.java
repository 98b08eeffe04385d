package dev.stretto.catalog.files.text;

import com.google.common.collect.Streams;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Names;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.format.Stored;
import dev.stretto.engine.type.SqlText;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds up the samples of a JSON table's files into one row type, with which all are read. */
final class JsonSchema {
  private static final JsonValues ABSENT = new JsonValues();

  private final JsonValues merged;
  private final Stored row;
  private final String columnsOption;
  private final Map<Reader, Content.Layout> layouts = new HashMap<>();

  private JsonSchema(JsonValues merged, TextOptions options) {
    Conventions conventions =
        Conventions.of(
            merged.fields.values().stream().map(field -> field.scalars).toList(), false, options);
    this.merged = merged;
    this.row =
        Stored.row(
            "",
            merged.fields.entrySet().stream()
                .map(field -> field.getValue().stored(field.getKey(), conventions))
                .toList());
    this.columnsOption =
        row.children().stream()
            .map(
                column ->
                    SqlText.identifier(column.name())
                        + ": "
                        + SqlText.string(JsonValues.readerType(column)))
            .collect(Collectors.joining(", ", ", records = true, columns = {", "}"));
  }

  static List<Optional<Content>> contents(
      List<DataFile> files, List<Optional<JsonSample>> samples, TextOptions options) {
    JsonValues merged = new JsonValues();
    Streams.forEachPair(
        files.stream(),
        samples.stream(),
        (file, found) -> found.ifPresent(sample -> merge(merged, file, sample)));
    Set<String> seen = Set.copyOf(Names.distinct(List.copyOf(merged.fields.keySet())));
    options.forced().keySet().stream()
        .filter(key -> !seen.contains(key.toLowerCase(Locale.ROOT)))
        .forEach(key -> merged.fields.put(key, new JsonValues()));
    if (merged.fields.isEmpty()) {
      return Collections.nCopies(files.size(), Optional.empty());
    }
    JsonSchema schema = new JsonSchema(merged, options);
    return Streams.zip(
            files.stream(),
            samples.stream(),
            (file, found) -> found.map(sample -> schema.content(file, sample)))
        .toList();
  }

  private static void merge(JsonValues merged, DataFile file, JsonSample sample) {
    int known = merged.fields.size();
    merged.add(sample.root);
    Optional<String> clash = merged.fields.size() == known ? Optional.empty() : merged.clash();
    if (clash.isPresent()) {
      throw file.bad("gives the table the keys " + clash.get() + ", which differ only in case");
    }
    if (merged.fields.containsKey("")) {
      throw file.bad("has an empty key, which cannot name a column");
    }
  }

  private Content content(DataFile file, JsonSample sample) {
    Reader reader =
        new Reader(
            FileName.Format.JSON,
            ", format = '" + sample.format + "'" + TextTables.compression(file) + columnsOption,
            row.children().size(),
            null,
            null,
            sample.share < 1);
    return TextTables.content(
        layouts.computeIfAbsent(reader, unseen -> new Content.Layout(reader, row)),
        sample.rows,
        sample.share,
        sample.parts,
        merged.fields.keySet().stream()
            .map(key -> sample.root.fields.getOrDefault(key, ABSENT).scalars)
            .toList());
  }
}
