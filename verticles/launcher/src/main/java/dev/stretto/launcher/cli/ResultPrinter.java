package dev.stretto.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.dispatch.result.CsvRows;
import dev.stretto.launcher.client.Page.ResultColumn;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Writes one statement's rows as they arrive. */
interface ResultPrinter {
  enum Format {
    TABLE,
    CSV,
    RAW_CSV,
    JSON;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    ResultPrinter printer(List<ResultColumn> columns, PrintWriter out) {
      return switch (this) {
        case TABLE -> new TablePrinter(columns, out);
        case CSV -> new CsvPrinter(columns, out, CsvRows::guarded);
        case RAW_CSV -> new CsvPrinter(columns, out, text -> text);
        case JSON -> new JsonPrinter(columns, out);
      };
    }
  }

  /** Reads the value of {@code --format}. */
  final class FormatName implements ITypeConverter<Format> {
    @Override
    public Format convert(String name) {
      return Stream.of(Format.values())
          .filter(format -> format.toString().equalsIgnoreCase(name.replace('_', '-')))
          .findFirst()
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "expected one of " + List.of(Format.values()) + ", but got '" + name + "'"));
    }
  }

  void print(List<JsonNode> row);

  /** Called only if the statement succeeded. */
  void finish();

  static String rowCount(long rows) {
    return rows + (rows == 1 ? " row" : " rows");
  }

  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }
}
