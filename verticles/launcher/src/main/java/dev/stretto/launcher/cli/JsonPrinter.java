package dev.stretto.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.stretto.launcher.client.Page.ResultColumn;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One JSON object a line. */
final class JsonPrinter implements ResultPrinter {
  private final List<String> keys = new ArrayList<>();
  private final PrintWriter out;

  JsonPrinter(List<ResultColumn> columns, PrintWriter out) {
    this.out = out;
    // Readers keep only one value of a repeated key.
    Set<String> taken = new HashSet<>();
    for (ResultColumn column : columns) {
      String name = column.name();
      for (int copy = 2; !taken.add(name); copy++) {
        name = column.name() + "_" + copy;
      }
      keys.add(TextNode.valueOf(name) + ":");
    }
  }

  @Override
  public void print(List<JsonNode> row) {
    out.println(
        IntStream.range(0, row.size())
            .mapToObj(column -> keys.get(column) + row.get(column))
            .collect(Collectors.joining(",", "{", "}")));
  }

  @Override
  public void finish() {}
}
