package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user may say about a text table that its files leave open.
 *
 * @param quote empty if nothing is quoted
 * @param headerLine counts from one; zero if there is no header
 * @param sample whether types come from the start of each file, and not from all its rows
 * @param types by column name: varchar or double
 */
public record TextOptions(
    @Nullable Character delimiter,
    @Nullable String quote,
    @JsonProperty("backslash_escapes") @Nullable Boolean backslashEscapes,
    @JsonProperty("header_line") @Nullable Integer headerLine,
    @JsonProperty("decimal_comma") @Nullable Boolean decimalComma,
    @JsonProperty("day_first") @Nullable Boolean dayFirst,
    @Nullable Boolean sample,
    @Nullable Map<String, Forced> types) {
  public static final TextOptions NONE =
      new TextOptions(null, null, null, null, null, null, null, null);

  public enum Forced {
    @JsonProperty("varchar")
    VARCHAR,
    @JsonProperty("double")
    DOUBLE
  }

  char quoteCharacter() {
    return quote == null ? '"' : quote.isEmpty() ? '\0' : quote.charAt(0);
  }

  Map<String, Forced> forced() {
    return types == null ? Map.of() : types;
  }

  /** By the column's name in lower case. */
  @Nullable Forced forced(String column) {
    return forced().entrySet().stream()
        .filter(type -> type.getKey().equalsIgnoreCase(column))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(null);
  }

  /** The end of a message that says how to set an option. */
  static String advice(String setting) {
    return "put {\"version\": 1, " + setting + "} in the file _TABLE.options.json beside the table";
  }
}
