package dev.stretto.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.launcher.client.Page.ResultColumn;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Aligned columns. Rows are measured a block at a time, so memory stays flat. */
final class TablePrinter implements ResultPrinter {
  private static final int BLOCK_ROWS = 10_000;
  private static final Pattern NUMERIC_TYPE =
      Pattern.compile("tinyint|smallint|integer|bigint|real|double|decimal.*");

  private final PrintWriter out;
  private final List<String> names;
  private final List<Boolean> rightAligned;
  private final int[] widths;
  private final List<List<String>> block = new ArrayList<>();
  private long rows;
  private boolean headed;

  TablePrinter(List<ResultColumn> columns, PrintWriter out) {
    this.out = out;
    names = columns.stream().map(column -> TerminalText.oneLine(column.name())).toList();
    rightAligned =
        columns.stream().map(column -> NUMERIC_TYPE.matcher(column.type()).matches()).toList();
    widths = names.stream().mapToInt(TerminalText::width).toArray();
  }

  @Override
  public void print(List<JsonNode> row) {
    List<List<String>> cells =
        row.stream()
            .map(
                value ->
                    value.isNull()
                        ? List.of("NULL")
                        : TerminalText.lines(ResultPrinter.text(value)))
            .toList();
    int height = cells.stream().mapToInt(List::size).reduce(1, Math::max);
    for (int line = 0; line < height; line++) {
      int index = line;
      block.add(cells.stream().map(cell -> index < cell.size() ? cell.get(index) : "").toList());
    }
    if (++rows % BLOCK_ROWS == 0) {
      printBlock();
    }
  }

  @Override
  public void finish() {
    printBlock();
    out.println("(" + ResultPrinter.rowCount(rows) + ")");
  }

  private void printBlock() {
    for (List<String> line : block) {
      Arrays.setAll(
          widths, column -> Math.max(widths[column], TerminalText.width(line.get(column))));
    }
    if (!headed) {
      printLine(names);
      out.println(
          Arrays.stream(widths)
              .mapToObj(width -> "-".repeat(width + 2))
              .collect(Collectors.joining("+")));
      headed = true;
    }
    block.forEach(this::printLine);
    block.clear();
  }

  private void printLine(List<String> cells) {
    out.println(
        IntStream.range(0, cells.size())
            .mapToObj(
                column -> {
                  String padding =
                      " ".repeat(widths[column] - TerminalText.width(cells.get(column)));
                  return rightAligned.get(column)
                      ? padding + cells.get(column)
                      : cells.get(column) + padding;
                })
            .collect(Collectors.joining(" | ", " ", ""))
            .stripTrailing());
  }
}
