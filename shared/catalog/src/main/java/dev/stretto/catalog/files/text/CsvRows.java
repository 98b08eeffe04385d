package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.text.CsvFields.Row;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a file's rows and gathers evidence from them. The first and last are judged after the
 * others, since a row of units or of totals would otherwise turn columns into text and be counted
 * as data.
 */
final class CsvRows {
  static final String REPEATED_HEADER =
      "the header is repeated. Remove it, or put each part in a file of its own in one folder.";

  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*((grand )?totals?|sum)\\s*:?\\s*");

  /** Fewer rows than this show too little of their columns' types to doubt the first row by. */
  private static final int MIN_ROWS = 3;

  final List<String> names;
  final List<Evidence> columns;
  long count;

  /** Whether some row has delimiters or quotes, but no value. */
  boolean emptyRows;

  /** Whether some such row has spaces, or too few fields. */
  boolean shortBlankRows;

  private final DataFile file;
  private final CsvHeader header;
  private final char delimiter;
  private final TextOptions options;
  private @Nullable Row first;
  private @Nullable Row last;

  CsvRows(DataFile file, CsvHeader header, char delimiter, TextOptions options) {
    this.file = file;
    this.header = header;
    this.delimiter = delimiter;
    this.options = options;
    this.names = header.names();
    this.columns = Stream.generate(Evidence::new).limit(names.size()).toList();
  }

  /** The records of a {@link CsvText}. Unless it is whole, its last row may be cut short. */
  void read(Iterator<Row> records, boolean whole) {
    Row pending = records.next();
    for (long index = 0; records.hasNext(); index++) {
      Row next = records.next();
      if (index >= header.skipped() && (whole || records.hasNext() || !isEnd(next))) {
        check(pending);
      }
      pending = next;
    }
    if (whole && !isEnd(pending)) {
      throw file.bad(pending.line(), "a quote is opened and never closed");
    }
    finish();
    columns.forEach(column -> column.finish(whole && !shortBlankRows));
  }

  private static boolean isEnd(Row row) {
    return row.cells().equals(List.of(CsvText.END));
  }

  private void check(Row row) {
    List<@Nullable String> cells = row.cells();
    if (cells.isEmpty()) {
      add(row);
      return;
    }
    int width = columns.size();
    int fields = cells.size();
    if (cells.stream().allMatch(cell -> cell != null && cell.isBlank())) {
      boolean bare = fields == 1 && "".equals(cells.get(0)) && width > 1;
      emptyRows |= !bare;
      shortBlankRows |= !bare && (fields < width || !cells.stream().allMatch(""::equals));
      return;
    }
    if (fields < width || !cells.subList(width, fields).stream().allMatch(""::equals)) {
      throw file.bad(
          row.line(),
          "expected %d fields separated by '%s' but found %d".formatted(width, delimiter, fields));
    }
    if (width > 1 && cells.equals(header.cells())) {
      throw file.bad(row.line(), REPEATED_HEADER);
    }
    if (delimiter == '\t' && options.quote() == null && cells.stream().anyMatch(this::holdsRows)) {
      throw file.bad(
          row.line(),
          "a quote may open a field of several lines, or be plain text. To say which, "
              + TextOptions.advice("\"quote\": \"\\\"\" or \"\"")
              + ".");
    }
    add(row);
  }

  /** Many programs never quote TSV, and then two stray quotes would swallow the rows between. */
  private boolean holdsRows(@Nullable String cell) {
    if (cell == null || cell.indexOf('\t') < 0) {
      return false;
    }
    long breaks = (cell + ".").lines().count() - 1;
    return cell.chars().filter(c -> c == '\t').count() == breaks * (columns.size() - 1);
  }

  private void add(Row row) {
    if (count++ == 0
        && row.cells().stream().allMatch(cell -> cell == null || CsvHeader.isText(cell))) {
      first = row;
      return;
    }
    if (last != null) {
      addCells(last);
    }
    last = row;
  }

  private void finish() {
    if (last != null) {
      refuse(last, "totals", TOTAL.asMatchPredicate());
      addCells(last);
    }
    if (first != null) {
      if (count > MIN_ROWS && columns.stream().filter(Evidence::isTyped).count() > 1) {
        refuse(first, "units or a second header", cell -> true);
      }
      addCells(first);
    }
  }

  private void refuse(Row row, String what, Predicate<String> telling) {
    for (int i = 0; i < Math.min(columns.size(), row.cells().size()); i++) {
      String cell = row.cells().get(i);
      if (cell != null
          && telling.test(cell)
          && columns.get(i).isBrokenBy(cell)
          && options.forced(names.get(i)) == null) {
        throw file.bad(
            row.line(),
            "'%s' makes this look like a row of %s. Remove it or, if it is data, %s."
                .formatted(
                    cell,
                    what,
                    TextOptions.advice("\"types\": {\"" + names.get(i) + "\": \"varchar\"}")));
      }
    }
  }

  private void addCells(Row row) {
    for (int i = 0; i < Math.min(columns.size(), row.cells().size()); i++) {
      String cell = row.cells().get(i);
      if (cell != null) {
        columns.get(i).add(cell, row.line());
      }
    }
  }
}
