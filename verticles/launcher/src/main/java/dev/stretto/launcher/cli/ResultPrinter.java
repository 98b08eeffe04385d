package dev.stretto.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.dispatch.result.CsvRows;
import dev.stretto.launcher.client.Page.ResultColumn;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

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

  void print(List<JsonNode> row);

  /** Called only if the statement succeeded. */
  void finish();

  static String text(JsonNode value) {
    return value.isContainerNode() ? value.toString() : value.asText();
  }
}
