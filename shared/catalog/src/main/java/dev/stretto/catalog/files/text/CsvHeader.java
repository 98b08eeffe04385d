package dev.stretto.catalog.files.text;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.format.Names;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where a CSV file's table starts.
 *
 * @param skipped how many records come before the data
 * @param cells the header's, or blanks if there is none
 */
record CsvHeader(int skipped, List<String> cells) {
  private static final Pattern YEAR = Pattern.compile("\\s*(19|20)\\d\\d\\s*");
  private static final Pattern SPACES = Pattern.compile("[\\s\\u00a0]+");

  /** Empty if every record is blank. */
  static Optional<CsvHeader> find(
      DataFile file, List<CsvRecord> records, boolean whole, TextOptions options) {
    Integer line = options.headerLine();
    int width = startsWithLoneName(records) ? 1 : usualWidth(records);
    boolean titled = false;
    for (int i = 0; i < records.size(); i++) {
      List<String> cells = records.get(i).getFields();
      if (filled(records.get(i)) == 0) {
        continue;
      }
      if (line == null
          ? isTitle(records, i, width)
          : records.get(i).getStartingLineNumber() < line) {
        titled = true;
      } else if (line == null ? isHeader(file, records, i, titled) : line > 0) {
        return Optional.of(new CsvHeader(i + 1, cells));
      } else {
        return Optional.of(new CsvHeader(i, Collections.nCopies(cells.size(), "")));
      }
    }
    if (titled && whole) {
      throw file.bad(
          "has no line that looks like a header. To name one, "
              + TextOptions.advice("\"header_line\": 1")
              + ".");
    }
    return Optional.empty();
  }

  /** The commonest number of fields; of two as common, the greater. */
  static int usualWidth(List<CsvRecord> records) {
    return records.stream()
        .filter(record -> filled(record) > 0)
        .collect(Collectors.groupingBy(CsvRecord::getFieldCount, Collectors.counting()))
        .entrySet()
        .stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .orElse(1);
  }

  static int filled(CsvRecord record) {
    int filled = 0;
    for (int i = 0; i < record.getFieldCount(); i++) {
      filled += record.getField(i).isBlank() ? 0 : 1;
    }
    return filled;
  }

  /** A title is much emptier than a header below it, or stands apart from one. */
  private static boolean isTitle(List<CsvRecord> records, int at, int width) {
    CsvRecord record = records.get(at);
    int filled = filled(record);
    for (int i = at + 1; i < records.size(); i++) {
      CsvRecord below = records.get(i);
      if (below.getFieldCount() >= width && filled(below) > 0 && isText(below)) {
        boolean sparse =
            !record.getField(0).isBlank()
                && (filled == 1 ? filled(below) > 1 : filled * 2 <= filled(below));
        boolean apart = filled(records.get(at + 1)) == 0 || record.getField(0).startsWith("#");
        if (sparse
            || (apart && (record.getFieldCount() != width || headsTypedColumn(records, i)))) {
          return true;
        }
        if (filled(below) * 2 > width) {
          break;
        }
      } else if (filled(below) * 2 > width && below.getFieldCount() >= width) {
        break;
      }
    }
    return record.getFieldCount() == 1 && width > 1;
  }

  /** Whether the file may have one column: a lone word, and then rows with no sign of a header. */
  static boolean startsWithLoneName(List<CsvRecord> records) {
    return records.size() > 1
        && records.get(0).getFieldCount() == 1
        && records.get(0).getField(0).matches("\\w+")
        && records.get(1).getFieldCount() > 1
        && !headsTypedColumn(records, 1);
  }

  private static boolean isHeader(DataFile file, List<CsvRecord> records, int at, boolean titled) {
    CsvRecord record = records.get(at);
    if (isText(record) || headsTypedColumn(records, at)) {
      return true;
    }
    boolean years =
        record.getFields().stream().allMatch(cell -> isText(cell) || YEAR.matcher(cell).matches());
    if (years || titled) {
      throw file.bad(
          record.getStartingLineNumber(),
          "this could be a header or data. To say which, "
              + TextOptions.advice("\"header_line\": " + record.getStartingLineNumber() + " or 0")
              + ".");
    }
    return false;
  }

  /** Whether some cell is not of the type that all the cells below it have. */
  private static boolean headsTypedColumn(List<CsvRecord> records, int at) {
    CsvRecord record = records.get(at);
    for (int column = 0; column < record.getFieldCount(); column++) {
      Evidence below = new Evidence();
      for (CsvRecord row : records.subList(at + 1, records.size())) {
        below.add(column < row.getFieldCount() ? row.getField(column) : "", 0);
      }
      String cell = record.getField(column);
      if (below.isBrokenBy(cell) && !cell.strip().matches("\\d+")) {
        return true;
      }
    }
    return false;
  }

  static boolean isText(CsvRecord record) {
    return record.getFields().stream().allMatch(CsvHeader::isText);
  }

  static boolean isText(String cell) {
    return Evidence.spellingsOf(cell).isEmpty();
  }

  /** In lower case, with underscores for spaces. A blank cell is named by its position. */
  List<String> names() {
    return Names.distinct(
        IntStream.range(0, cells.size())
            .mapToObj(
                i -> {
                  String name =
                      SPACES.matcher(cells.get(i)).replaceAll(" ").strip().replace(' ', '_');
                  return name.isEmpty() ? "_col" + i : name;
                })
            .toList());
  }

  /** Whether the file puts a space after each delimiter. */
  boolean padded() {
    return cells.size() > 1
        && cells.stream().skip(1).anyMatch(cell -> cell.startsWith(" "))
        && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" ") || cell.isEmpty());
  }
}
