package dev.stretto.dispatch.result;

import dev.stretto.exchange.Pages;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.type.Column;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/** Rows as RFC 4180 lines. NULL is an empty field, and an empty string is {@code ""}. */
public final class CsvRows implements RowEncoder {
  private static final Pattern NUMBER =
      Pattern.compile("[+-](\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private final List<Column> columns;
  private final boolean guardFormulas;

  public CsvRows(List<Column> columns, boolean guardFormulas) {
    this.columns = columns;
    this.guardFormulas = guardFormulas;
  }

  /** One value, quoted if it needs to be. */
  public static String field(@Nullable String text) {
    if (text == null) {
      return "";
    }
    boolean plain =
        !text.isEmpty()
            && text.indexOf(',') < 0
            && text.indexOf('"') < 0
            && text.indexOf('\n') < 0
            && text.indexOf('\r') < 0;
    return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
  }

  /** Puts an apostrophe before text that a spreadsheet would run as a formula. */
  public static String guarded(String text) {
    boolean formula =
        !text.isEmpty()
            && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0
            && !NUMBER.matcher(text).matches();
    return formula ? "'" + text : text;
  }

  @Override
  public byte[] header() {
    return bytes(
        columns.stream()
            .map(column -> field(cell(column.name())))
            .collect(Collectors.joining(",", "", "\n")));
  }

  @Override
  public byte[] page(byte[] page) {
    StringBuilder lines = new StringBuilder(page.length);
    Pages.read(
        page,
        batch -> {
          List<FieldVector> vectors = batch.getFieldVectors();
          List<IntFunction<String>> texts =
              IntStream.range(0, columns.size())
                  .mapToObj(i -> JsonCells.text(columns.get(i).type(), vectors.get(i)))
                  .toList();
          for (int row = 0; row < batch.getRowCount(); row++) {
            for (int i = 0; i < columns.size(); i++) {
              append(lines, i, vectors.get(i).isNull(row) ? null : texts.get(i).apply(row));
            }
          }
        });
    return bytes(lines.toString());
  }

  @Override
  public byte[] literals(List<List<Literal>> rows) {
    StringBuilder lines = new StringBuilder();
    for (List<Literal> row : rows) {
      for (int i = 0; i < columns.size(); i++) {
        String text = row.get(i).text();
        append(lines, i, text == null ? null : ValueText.of(columns.get(i).type(), text));
      }
    }
    return bytes(lines.toString());
  }

  private void append(StringBuilder lines, int column, @Nullable String text) {
    lines
        .append(field(text != null && columns.get(column).type().isText() ? cell(text) : text))
        .append(column == columns.size() - 1 ? '\n' : ',');
  }

  private String cell(String text) {
    return guardFormulas ? guarded(text) : text;
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
