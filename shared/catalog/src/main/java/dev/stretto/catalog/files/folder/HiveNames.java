package dev.stretto.catalog.files.folder;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hive's spelling of a partition as a folder name, {@code key=value}. */
public final class HiveNames {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";
  private static final Pattern ESCAPES = Pattern.compile("(%\\p{XDigit}{2})+");

  private HiveNames() {}

  public static String folder(String key, @Nullable String value) {
    return escape(key) + "=" + (value == null ? NULL : escape(value));
  }

  /** As {@link #folder} would have it, if it names a partition. */
  public static String respell(String folder) {
    return within(Map.of(), folder).entrySet().stream()
        .map(level -> folder(level.getKey(), level.getValue().orElse(null)))
        .findFirst()
        .orElse(folder);
  }

  /** The result names no other folder, is not hidden, and is not taken for NULL by any reader. */
  public static String escape(String text) {
    boolean misleading = text.startsWith(".") || text.equals(NULL) || text.equalsIgnoreCase("null");
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < ' ' || ESCAPED.indexOf(c) >= 0 || (i == 0 && misleading)) {
        escaped.append("%%%02X".formatted((int) c));
      } else {
        escaped.append(c);
      }
    }
    return escaped.toString();
  }

  public static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run ->
                Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
  }

  /** The partition with whatever one more level of folder adds to it. An empty value is NULL. */
  static Map<String, Optional<String>> within(Map<String, Optional<String>> outer, String folder) {
    int equals = folder.indexOf('=');
    if (equals <= 0) {
      return outer;
    }
    String value = folder.substring(equals + 1);
    Map<String, Optional<String>> partition = new LinkedHashMap<>(outer);
    partition.put(
        unescape(folder.substring(0, equals)).toLowerCase(Locale.ROOT),
        value.equals(NULL) ? Optional.empty() : Optional.of(unescape(value)));
    return partition;
  }
}
