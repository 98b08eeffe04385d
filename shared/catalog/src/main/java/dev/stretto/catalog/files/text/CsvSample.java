package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.stretto.catalog.files.folder.DataFile;
import dev.stretto.catalog.files.folder.FileName;
import dev.stretto.catalog.files.format.Dialect;
import dev.stretto.catalog.files.format.Reader;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.error.StrettoException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The dialect and columns of one CSV file, as its head and rows show them. */
@JsonAutoDetect(fieldVisibility = Visibility.ANY, isGetterVisibility = Visibility.NONE)
final class CsvSample {
  final Map<String, Evidence> columns = new LinkedHashMap<>();
  final Dialect dialect;
  final CsvHeader header;
  final double share;
  final long rows;

  /** None unless the file has been cut. */
  final List<CsvCuts.Part> parts;

  private final Reader reader;

  private CsvSample(
      DataFile file,
      TextBytes.Head head,
      Dialect dialect,
      CsvHeader header,
      List<CsvRecord> start,
      TextOptions options) {
    String newline = CsvSyntax.newline(head.text(), start, header);
    boolean backslashes = Boolean.TRUE.equals(options.backslashEscapes());
    this.dialect = dialect;
    this.header = header;
    this.share = head.shareRead();
    Survey survey = survey(file, head, options, false);
    boolean mixedNewlines = share == 1 && survey.text().mixesWith(newline);
    if (mixedNewlines) {
      // DuckDB reports text after a closing quote, but not when it is told to allow mixed newlines.
      survey(file, head, options, true);
    }
    CsvRows data = survey.rows();
    this.rows = data.count;
    IntStream.range(0, data.names.size())
        .forEach(i -> columns.put(data.names.get(i), data.columns.get(i)));
    this.reader = reader(file, data, newline, mixedNewlines, backslashes);
    boolean regular =
        share == 1 && newline.endsWith("\n") && !mixedNewlines && !backslashes && !data.emptyRows;
    this.parts =
        regular && header.skipped() < start.size()
            ? CsvCuts.of(
                file,
                dialect,
                columns.size(),
                start.get(header.skipped()).getStartingLineNumber(),
                rows)
            : List.of();
  }

  @JsonCreator
  private CsvSample(
      @JsonProperty("dialect") Dialect dialect,
      @JsonProperty("header") CsvHeader header,
      @JsonProperty("share") double share,
      @JsonProperty("rows") long rows,
      @JsonProperty("parts") List<CsvCuts.Part> parts,
      @JsonProperty("reader") Reader reader) {
    this.parts = parts;
    this.dialect = dialect;
    this.header = header;
    this.share = share;
    this.rows = rows;
    this.reader = reader;
  }

  private record Survey(CsvText text, CsvRows rows) {}

  private Survey survey(DataFile file, TextBytes.Head head, TextOptions options, boolean strict) {
    CsvRows data = new CsvRows(file, header, dialect.delimiter(), options);
    try (CsvText text = new CsvText(file, head.open(file), options)) {
      data.read(
          CsvSyntax.parser(head.text(), dialect.delimiter(), dialect.quote(), strict)
              .build(new CsvFields(data.columns, header.cells().get(0)), text)
              .iterator(),
          share == 1);
      return new Survey(text, data);
    } catch (IOException | UncheckedIOException | CsvParseException e) {
      TextBytes.rethrowIfDamaged(file, e);
      throw notCsv(file, e);
    }
  }

  /** Empty if the head holds no whole record. */
  static Optional<CsvSample> of(DataFile file, TextBytes.Head raw, TextOptions options) {
    char quote = options.quoteCharacter();
    // The parser here knows only doubled quotes, and types do not depend on what is escaped.
    TextBytes.Head head =
        Boolean.TRUE.equals(options.backslashEscapes())
            ? raw.with(raw.text().replace("\\\\", "\\_").replace("\\" + quote, "\\_"))
            : raw;
    try {
      char delimiter =
          options.delimiter() != null
              ? options.delimiter()
              : CsvSyntax.delimiter(file, head, quote);
      List<CsvRecord> records = CsvSyntax.start(head, delimiter, quote);
      return CsvHeader.find(
              file,
              records,
              head.whole() || records.size() == CsvSyntax.SNIFFED_RECORDS - 1,
              options)
          .filter(header -> head.whole() || header.skipped() < records.size())
          .map(
              header ->
                  new CsvSample(
                      file,
                      head,
                      new Dialect(delimiter, quote, header.skipped()),
                      header,
                      records,
                      options))
          .filter(sample -> sample.share == 1 || sample.rows > 0);
    } catch (CsvParseException | IllegalArgumentException e) {
      throw notCsv(file, e);
    }
  }

  private static StrettoException notCsv(DataFile file, Exception cause) {
    return file.bad(
        "cannot be read as CSV: "
            + Throwables.getCausalChain(cause).stream()
                .map(Throwable::getMessage)
                .collect(Collectors.joining(": ")));
  }

  Reader reader() {
    return reader;
  }

  /** Only a file whose every row has been checked here may be read leniently. */
  private Reader reader(
      DataFile file, CsvRows data, String newline, boolean mixedNewlines, boolean backslashes) {
    List<String> names = IntStream.range(0, columns.size()).mapToObj(Reader::column).toList();
    boolean blanks = data.shortBlankRows && share == 1;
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
    return new Reader(
        FileName.Format.CSV,
        options,
        names.size(),
        share < 1 || data.emptyRows ? filter(names) : null,
        dialect,
        share < 1);
  }

  /** Leaves out blank rows. It makes DuckDB keep every field, which takes half as long again. */
  private String filter(List<String> names) {
    String repeated =
        share == 1 || names.size() == 1 || header.cells().stream().allMatch(String::isBlank)
            ? ""
            : IntStream.range(0, names.size())
                .filter(i -> !header.cells().get(i).isEmpty())
                .mapToObj(i -> names.get(i) + " = " + SqlText.string(header.cells().get(i)))
                .collect(
                    Collectors.joining(
                        " AND ",
                        "WHEN ",
                        " THEN error(filename || "
                            + SqlText.string(": " + CsvRows.REPEATED_HEADER)
                            + ") "));
    return "CASE %sWHEN %s > '!' THEN true ELSE regexp_matches(concat(%s), '\\S') END"
        .formatted(repeated, names.get(0), String.join(", ", names));
  }

  /** The first line with this value in this column, or zero. */
  static long lineOf(InputStream in, Dialect dialect, int column, String value) {
    return CsvSyntax.parser(dialect.delimiter(), dialect.quote()).ofCsvRecord(in).stream()
        .skip(dialect.skipped())
        .filter(record -> column < record.getFieldCount() && record.getField(column).equals(value))
        .mapToLong(CsvRecord::getStartingLineNumber)
        .findFirst()
        .orElse(0);
  }
}
