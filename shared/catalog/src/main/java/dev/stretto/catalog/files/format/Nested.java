package dev.stretto.catalog.files.format;

import dev.stretto.engine.type.SqlText;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * SQL that converts the parts of nested values, and leaves alone those whose parts need nothing.
 */
public final class Nested {
  private Nested() {}

  public static String array(String sql, UnaryOperator<String> element) {
    String converted = element.apply("e");
    return converted.equals("e") ? sql : each(sql, converted);
  }

  public static String map(String sql, UnaryOperator<String> key, UnaryOperator<String> value) {
    String unchanged = entry(field("e", 0), field("e", 1));
    String converted = entry(key.apply(field("e", 0)), value.apply(field("e", 1)));
    return converted.equals(unchanged)
        ? sql
        : "map_from_entries(" + each("map_entries(" + sql + ")", converted) + ")";
  }

  public static String row(
      String sql, int fields, IntFunction<String> name, IntFunction<String> value) {
    return IntStream.range(0, fields)
        .mapToObj(i -> SqlText.identifier(name.apply(i)) + " := " + value.apply(i))
        .collect(
            Collectors.joining(
                ", ", "CASE WHEN " + sql + " IS NOT NULL THEN struct_pack(", ") END"));
  }

  public static String field(String sql, int position) {
    return "struct_extract_at(" + sql + ", " + (position + 1) + ")";
  }

  private static String entry(String key, String value) {
    return "struct_pack(k := " + key + ", v := " + value + ")";
  }

  private static String each(String list, String body) {
    return "list_transform(" + list + ", lambda e: " + body + ")";
  }
}
