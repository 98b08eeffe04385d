package dev.stretto.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.dispatch.result.CsvRows;
import dev.stretto.launcher.client.Page.ResultColumn;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** CSV with a header, quoted as the server's own is. */
final class CsvPrinter implements ResultPrinter {
  private final PrintWriter out;
  private final UnaryOperator<String> guard;
  private final List<Boolean> textual;

  CsvPrinter(List<ResultColumn> columns, PrintWriter out, UnaryOperator<String> guard) {
    this.guard = guard;
    this.out = out;
    textual =
        columns.stream()
            .map(column -> column.type().matches("(?s)(varchar|char|json|array|map|row).*"))
            .toList();
    printLine(columns.stream().map(column -> CsvRows.field(guard.apply(column.name()))));
  }

  @Override
  public void print(List<JsonNode> row) {
    printLine(
        IntStream.range(0, row.size())
            .mapToObj(
                column -> {
                  JsonNode value = row.get(column);
                  if (value.isNull()) {
                    return "";
                  }
                  return textual.get(column)
                      ? CsvRows.field(guard.apply(ResultPrinter.text(value)))
                      : value.asText();
                }));
  }

  @Override
  public void finish() {}

  private void printLine(Stream<String> fields) {
    out.println(fields.collect(Collectors.joining(",")));
  }
}
