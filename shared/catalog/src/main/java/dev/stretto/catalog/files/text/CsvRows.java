package dev.stretto.catalog.files.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.stretto.catalog.files.folder.DataFile;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gathers evidence from a file's rows. The first and last are judged after the others, since a row
 * of units or of totals would otherwise turn columns into text and be counted as data.
 */
final class CsvRows {
  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*((grand )?totals?|sum)\\s*:?\\s*");

  /** Fewer rows than this show too little of their columns' types to doubt the first row by. */
  private static final int MIN_ROWS = 3;

  private final DataFile file;
  private final List<String> names;
  private final List<Evidence> columns;
  private final TextOptions options;
  private @Nullable CsvRecord first;
  private @Nullable CsvRecord last;
  private long added;

  CsvRows(DataFile file, Map<String, Evidence> columns, TextOptions options) {
    this.file = file;
    this.names = List.copyOf(columns.keySet());
    this.columns = List.copyOf(columns.values());
    this.options = options;
  }

  void add(CsvRecord row) {
    if (first == null && added == 0 && CsvHeader.isText(row)) {
      first = row;
    } else {
      if (last != null) {
        count(last);
      }
      last = row;
    }
    added++;
  }

  void finish() {
    if (last != null) {
      refuse(last, "totals", TOTAL.asMatchPredicate());
      count(last);
    }
    if (first != null) {
      if (added > MIN_ROWS && columns.stream().filter(Evidence::isTyped).count() > 1) {
        refuse(first, "units or a second header", cell -> true);
      }
      count(first);
    }
  }

  private void refuse(CsvRecord row, String what, Predicate<String> telling) {
    for (int i = 0; i < columns.size(); i++) {
      String cell = row.getField(i);
      if (telling.test(cell)
          && columns.get(i).isBrokenBy(cell)
          && options.forced(names.get(i)) == null) {
        throw file.bad(
            row.getStartingLineNumber(),
            "'%s' makes this look like a row of %s. Remove it or, if it is data, %s."
                .formatted(
                    cell,
                    what,
                    TextOptions.advice("\"types\": {\"" + names.get(i) + "\": \"varchar\"}")));
      }
    }
  }

  private void count(CsvRecord row) {
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).add(row.getField(i), row.getStartingLineNumber());
    }
  }
}
