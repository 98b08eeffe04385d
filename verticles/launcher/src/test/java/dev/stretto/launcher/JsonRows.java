package dev.stretto.launcher;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.model.message.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Compares rows as the client protocol sends them: exactly, except for floating-point values. */
public final class JsonRows {
  private JsonRows() {}

  public static boolean same(
      List<List<JsonNode>> expected, List<List<JsonNode>> actual, boolean ordered) {
    JsonNode left = Json.MAPPER.valueToTree(ordered ? expected : sorted(expected));
    JsonNode right = Json.MAPPER.valueToTree(ordered ? actual : sorted(actual));
    return left.equals((one, other) -> one.equals(other) || isClose(one, other) ? 0 : 1, right);
  }

  private static boolean isClose(JsonNode one, JsonNode other) {
    return one.isFloatingPointNumber()
        && other.isFloatingPointNumber()
        && Math.abs(one.doubleValue() - other.doubleValue())
            <= Math.max(1e-12, 1e-9 * Math.abs(one.doubleValue()));
  }

  private static List<List<JsonNode>> sorted(List<List<JsonNode>> rows) {
    return rows.stream()
        .map(row -> Map.entry(row.stream().map(JsonRows::sortKey).toList().toString(), row))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static String sortKey(JsonNode value) {
    if (value.isFloatingPointNumber()) {
      return String.format(Locale.ROOT, "%.6e", value.doubleValue() + 0.0);
    }
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field -> field.getKey() + ":" + sortKey(field.getValue()))
          .sorted()
          .toList()
          .toString();
    }
    return value.isArray()
        ? value.valueStream().map(JsonRows::sortKey).toList().toString()
        : value.toString();
  }
}
