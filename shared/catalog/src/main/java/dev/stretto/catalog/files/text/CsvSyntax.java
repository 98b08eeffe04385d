package dev.stretto.catalog.files.text;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.stretto.catalog.files.folder.DataFile;
import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Finds how a CSV file separates its fields and rows, from its first records. */
final class CsvSyntax {
  static final int SNIFFED_RECORDS = 100;
  private static final String DELIMITERS = ",;\t|";
  private static final Pattern NEWLINE = Pattern.compile("\r\n|\r|\n");

  private CsvSyntax() {}

  static CsvReader.CsvReaderBuilder parser(char delimiter, char quote) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote == '\0' ? '\uffff' : quote)
        .commentCharacter('\ufffe')
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(true);
  }

  static CsvReader.CsvReaderBuilder parser(
      String text, char delimiter, char quote, boolean strict) {
    boolean spacedQuotes = delimiter != '\t' && text.contains(delimiter + " " + quote);
    return parser(delimiter, quote)
        .trimWhitespacesAroundQuotes(spacedQuotes)
        .allowExtraCharsAfterClosingQuote(!spacedQuotes && !strict);
  }

  static List<CsvRecord> start(TextBytes.Head head, char delimiter, char quote) {
    List<CsvRecord> records =
        parser(head.text(), delimiter, quote, false)
            .ofCsvRecord(new StringReader(head.text()))
            .stream()
            .limit(SNIFFED_RECORDS)
            .toList();
    return head.whole() || records.isEmpty() ? records : records.subList(0, records.size() - 1);
  }

  /**
   * Decimal commas cut rows as evenly as the real delimiter, so ties go to the rarer characters.
   */
  static char delimiter(DataFile file, TextBytes.Head head, char quote) {
    char best =
        file.path().toLowerCase(Locale.ROOT).matches(".*\\.(tsv|tab)(\\.\\w+)?") ? '\t' : ',';
    long bestScore = 1;
    for (char delimiter : DELIMITERS.toCharArray()) {
      long score = head.text().indexOf(delimiter) < 0 ? 0 : score(head, delimiter, quote);
      if (score >= bestScore) {
        best = delimiter;
        bestScore = score;
      }
    }
    return best;
  }

  /** Highest if it cuts most lines into the same number of fields, a header among them. */
  private static long score(TextBytes.Head head, char delimiter, char quote) {
    List<CsvRecord> records;
    try {
      records = start(head, delimiter, quote);
    } catch (CsvParseException notThisOne) {
      return 0;
    }
    int width = CsvHeader.usualWidth(records);
    List<CsvRecord> even =
        records.stream().filter(record -> record.getFieldCount() == width).toList();
    if (width == 1 || CsvHeader.startsWithLoneName(records)) {
      return 0;
    }
    boolean headed =
        width > 2 || even.get(0) == records.get(0) || even.stream().anyMatch(CsvHeader::isText);
    // The wrong delimiter cuts through quoted fields, and leaves their quotes in the pieces.
    long clean = even.stream().filter(record -> !endsAnyFieldWith(record, quote)).count();
    return headed ? (even.size() + clean) * 100_000 + (delimiter == ',' ? width : width + 1) : 0;
  }

  private static boolean endsAnyFieldWith(CsvRecord record, char quote) {
    return record.getFields().stream().anyMatch(field -> field.endsWith(String.valueOf(quote)));
  }

  /** DuckDB would go by the first line break, even one inside quotes. */
  static String newline(String text, List<CsvRecord> records, CsvHeader header) {
    int next = Math.max(1, header.skipped());
    long line =
        next < records.size()
            ? records.get(next).getStartingLineNumber() - 1
            : text.lines().count();
    return NEWLINE
        .matcher(text)
        .results()
        .limit(line)
        .reduce((first, last) -> last)
        .map(found -> found.group())
        .orElse("\n");
  }
}
