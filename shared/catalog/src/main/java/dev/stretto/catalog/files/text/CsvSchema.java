package dev.stretto.catalog.files.text;

import com.google.common.collect.Streams;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Content;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.catalog.files.format.Stored;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Adds up the samples of a CSV table's files into a layout for each. */
final class CsvSchema {
  private record LayoutKey(Reader reader, CsvHeader header) {}

  private final TextOptions options;

  /** Files of one delimiter are judged together; others may write the same values differently. */
  private final Map<Character, Map<String, Evidence>> merged = new HashMap<>();

  private final Set<String> names = new HashSet<>();
  private final Map<LayoutKey, Content.Layout> layouts = new HashMap<>();

  private CsvSchema(TextOptions options) {
    this.options = options;
  }

  static List<Optional<Content>> contents(
      List<DataFile> files, List<Optional<CsvSample>> samples, TextOptions options) {
    CsvSchema schema = new CsvSchema(options);
    Streams.forEachPair(
        files.stream(),
        samples.stream(),
        (file, found) -> found.ifPresent(sample -> schema.merge(file, sample)));
    for (String name : options.forced().keySet()) {
      if (!schema.names.isEmpty() && !schema.names.contains(name.toLowerCase(Locale.ROOT))) {
        throw files.get(0).bad("has no column '" + name + "', which its table's options name");
      }
    }
    return samples.stream().map(found -> found.map(schema::content)).toList();
  }

  private void merge(DataFile file, CsvSample sample) {
    if (!names.isEmpty() && Collections.disjoint(names, sample.columns.keySet())) {
      throw file.bad(
          "has no column in common with the table's other files. If they have no header, "
              + TextOptions.advice("\"header_line\": 0")
              + ".");
    }
    names.addAll(sample.columns.keySet());
    Map<String, Evidence> columns = evidenceLike(sample);
    sample.columns.forEach(
        (name, evidence) -> columns.computeIfAbsent(name, unseen -> new Evidence()).add(evidence));
  }

  private Map<String, Evidence> evidenceLike(CsvSample sample) {
    return merged.computeIfAbsent(sample.dialect.delimiter(), unseen -> new HashMap<>());
  }

  private Content content(CsvSample sample) {
    Content.Layout layout =
        layouts.computeIfAbsent(
            new LayoutKey(sample.reader(), sample.header),
            unseen -> new Content.Layout(sample.reader(), row(sample)));
    return TextTables.content(
        layout, sample.rows, sample.share, sample.parts, List.copyOf(sample.columns.values()));
  }

  private Stored row(CsvSample sample) {
    Map<String, Evidence> alike = evidenceLike(sample);
    Conventions conventions =
        Conventions.of(alike.values(), sample.dialect.delimiter() == ';', options);
    List<Stored> columns = new ArrayList<>();
    for (String name : sample.columns.keySet()) {
      Evidence evidence = Objects.requireNonNull(alike.get(name));
      columns.add(
          conventions.choose(
              name, Integer.toString(columns.size()), evidence, sample.header.padded()));
    }
    // Spreadsheets leave delimiters after the last column.
    for (int last = columns.size() - 1;
        last > 0 && sample.share == 1 && sample.header.cells().get(last).isBlank();
        last--) {
      Evidence evidence = Objects.requireNonNull(alike.get(columns.get(last).name()));
      if (evidence.values > 0 || evidence.sawMarker) {
        break;
      }
      columns.remove(last);
    }
    return Stored.row("", columns);
  }
}
