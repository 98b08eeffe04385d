package dev.stretto.catalog.files.text;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Dialect;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.engine.type.SqlText;
import java.io.InputStream;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The dialect and columns of one CSV file, as its head shows them. */
final class CsvSample {
  private static final int SNIFFED_RECORDS = 100;
  private static final String DELIMITERS = ",;\t|";
  private static final Pattern NEWLINE = Pattern.compile("\r\n|\r|\n");

  /** Put after a whole file. No file has a NUL, and an open quote swallows it. */
  private static final String END = "\0";

  final Map<String, Evidence> columns = new LinkedHashMap<>();
  final Dialect dialect;
  final CsvHeader header;
  final double share;
  long rows;

  private final DataFile file;
  private final String newline;
  private final boolean mixedNewlines;
  private final boolean backslashes;
  private boolean emptyRows;
  private boolean shortBlankRows;

  private CsvSample(
      DataFile file,
      TextBytes.Head head,
      Dialect dialect,
      CsvHeader header,
      String newline,
      TextOptions options) {
    this.file = file;
    this.dialect = dialect;
    this.header = header;
    this.share = head.share();
    this.newline = newline;
    this.backslashes = Boolean.TRUE.equals(options.backslashEscapes());
    this.mixedNewlines =
        head.whole() && head.text().indexOf('\r') >= 0 && hasOther(head.text(), newline);
    header.names().forEach(name -> columns.put(name, new Evidence()));
    readRows(head, options);
    emptyRows |= !head.whole() && mayEndInEmptyRow();
    columns.values().forEach(Evidence::sample);
  }

  /** Empty if the head holds no whole record. */
  static Optional<CsvSample> of(DataFile file, TextBytes.Head raw, TextOptions options) {
    char quote = options.quoteCharacter();
    // The parser here knows only doubled quotes, and types do not depend on what is escaped.
    TextBytes.Head head =
        Boolean.TRUE.equals(options.backslashEscapes())
            ? new TextBytes.Head(
                raw.text().replace("\\\\", "__").replace("\\" + quote, "__"), raw.share())
            : raw;
    try {
      char delimiter =
          options.delimiter() != null ? options.delimiter() : delimiter(file, head, quote);
      List<CsvRecord> records = start(head, delimiter, quote);
      return CsvHeader.find(
              file, records, head.whole() || records.size() == SNIFFED_RECORDS - 1, options)
          .map(
              header ->
                  new CsvSample(
                      file,
                      head,
                      new Dialect(delimiter, quote, header.skipped()),
                      header,
                      newline(head.text(), records, header),
                      options))
          .filter(sample -> head.whole() || sample.rows > 0);
    } catch (CsvParseException | IllegalArgumentException e) {
      throw file.bad(
          "cannot be read as CSV: "
              + Throwables.getCausalChain(e).stream()
                  .map(Throwable::getMessage)
                  .collect(Collectors.joining(": ")));
    }
  }

  private static CsvReader.CsvReaderBuilder parser(char delimiter, char quote) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        .quoteCharacter(quote == '\0' ? '\uffff' : quote)
        .commentCharacter('\ufffe')
        .skipEmptyLines(false)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .allowExtraCharsAfterClosingQuote(true);
  }

  private static CsvReader<CsvRecord> parse(
      String text, char delimiter, char quote, boolean strict) {
    boolean spacedQuotes = delimiter != '\t' && text.contains(delimiter + " " + quote);
    return parser(delimiter, quote)
        .trimWhitespacesAroundQuotes(spacedQuotes)
        .allowExtraCharsAfterClosingQuote(!spacedQuotes && !strict)
        .ofCsvRecord(text);
  }

  private static List<CsvRecord> start(TextBytes.Head head, char delimiter, char quote) {
    List<CsvRecord> records =
        parse(head.text(), delimiter, quote, false).stream().limit(SNIFFED_RECORDS).toList();
    return head.whole() || records.isEmpty() ? records : records.subList(0, records.size() - 1);
  }

  /**
   * Decimal commas cut rows as evenly as the real delimiter, so ties go to the rarer characters.
   */
  private static char delimiter(DataFile file, TextBytes.Head head, char quote) {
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
  private static String newline(String text, List<CsvRecord> records, CsvHeader header) {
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

  private static boolean hasOther(String text, String newline) {
    return !newline.equals("\r\n") && text.contains("\r\n")
        || text.replace(newline, "").chars().anyMatch(c -> c == '\r' || c == '\n');
  }

  private void readRows(TextBytes.Head head, TextOptions options) {
    String text = head.whole() ? head.text() + "\n" + END : head.text();
    CsvRows data = new CsvRows(file, columns, options);
    // DuckDB reports text after a closing quote, but not when it is told to allow mixed newlines.
    Iterator<CsvRecord> records =
        parse(text, dialect.delimiter(), dialect.quote(), mixedNewlines).iterator();
    for (int index = 0; records.hasNext(); index++) {
      CsvRecord record = records.next();
      if (!records.hasNext()) {
        if (head.whole() && !record.getFields().equals(List.of(END))) {
          throw file.bad(record.getStartingLineNumber(), "a quote is opened and never closed");
        }
      } else if (index >= dialect.skipped()) {
        readRow(record, data);
      }
    }
    data.finish();
  }

  private void readRow(CsvRecord record, CsvRows data) {
    int width = columns.size();
    int fields = record.getFieldCount();
    long line = record.getStartingLineNumber();
    if (CsvHeader.filled(record) == 0) {
      boolean bare = fields == 1 && record.getField(0).isEmpty() && width > 1;
      emptyRows |= !bare;
      shortBlankRows |= !bare && (fields < width || !String.join("", record.getFields()).isEmpty());
      return;
    }
    if (fields < width
        || !record.getFields().subList(width, fields).stream().allMatch(String::isEmpty)) {
      throw file.bad(
          line,
          "expected %d fields separated by '%s' but found %d"
              .formatted(width, dialect.delimiter(), fields));
    }
    if (width > 1
        && record.getField(0).equals(header.cells().get(0))
        && record.getFields().equals(header.cells())) {
      throw file.bad(
          line,
          "the header is repeated. Remove it, or put each part in a file of its own in one folder.");
    }
    rows++;
    data.add(record);
  }

  /**
   * Skipping empty rows makes DuckDB keep every field, which takes half as long again. So a large
   * file pays for it only if it has them at its start or, as spreadsheets leave them, at its end.
   */
  private boolean mayEndInEmptyRow() {
    CharMatcher layout =
        CharMatcher.anyOf(new String(new char[] {dialect.delimiter(), dialect.quote()}));
    return columns.size() == 1
        || TextBytes.tail(file)
            .map(
                tail ->
                    tail.lines()
                        .skip(1)
                        .anyMatch(line -> !line.isEmpty() && layout.matchesAllOf(line)))
            .orElse(true);
  }

  /** Only a file whose every row has been checked here may be read leniently. */
  Reader reader() {
    List<String> names = IntStream.range(0, columns.size()).mapToObj(Reader::column).toList();
    boolean blanks = shortBlankRows && share == 1;
    String quote = SqlText.string(dialect.quote() == '\0' ? "" : String.valueOf(dialect.quote()));
    String options =
        ", auto_detect = false, header = false, skip = %d, delim = %s, quote = %s, escape = %s, new_line = '%s', columns = {%s}%s%s%s%s"
            .formatted(
                dialect.skipped(),
                SqlText.string(String.valueOf(dialect.delimiter())),
                quote,
                backslashes ? "'\\'" : quote,
                newline.replace("\r", "\\r").replace("\n", "\\n"),
                names.stream().map(name -> name + ": 'VARCHAR'").collect(Collectors.joining(", ")),
                TextTables.compression(file),
                mixedNewlines ? ", strict_mode = false" : "",
                blanks ? ", null_padding = true" : "",
                // Threads find where their rows start by the rules that these two relax.
                blanks || mixedNewlines ? ", parallel = false" : "");
    String all = String.join(", ", names);
    String filter =
        shortBlankRows
            ? "regexp_matches(concat(" + all + "), '\\S')"
            : emptyRows ? "coalesce(" + all + ") IS NOT NULL" : null;
    return new Reader(FileName.Format.CSV, options, names.size(), filter, dialect);
  }

  /** The first line with this value in this column, or zero. */
  static long lineOf(InputStream in, Dialect dialect, int column, String value) {
    return parser(dialect.delimiter(), dialect.quote()).ofCsvRecord(in).stream()
        .skip(dialect.skipped())
        .filter(record -> column < record.getFieldCount() && record.getField(column).equals(value))
        .mapToLong(CsvRecord::getStartingLineNumber)
        .findFirst()
        .orElse(0);
  }
}
