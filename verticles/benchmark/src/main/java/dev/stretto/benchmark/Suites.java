package dev.stretto.benchmark;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Named queries: TPC's, read from their Maven jars, and files of statements. */
public final class Suites {
  public record Query(String name, String sql) {}

  private static final Pattern VIEW =
      Pattern.compile("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);(.*);");
  private static final Pattern NAMED_STATEMENT = Pattern.compile("(?ms)^-- name: (\\S+)$(.*?);$");

  private Suites() {}

  /** Over tables with the specification's column names. */
  public static List<Query> tpch() {
    return IntStream.rangeClosed(1, 22)
        .mapToObj(
            number -> {
              String text = resource("io/trino/tpch/queries/q" + number + ".sql");
              return new Query("q" + number, VIEW.matcher(text).replaceFirst("WITH $1 AS ($2) $3"));
            })
        .toList();
  }

  public static List<Query> tpcds() {
    return IntStream.rangeClosed(1, 99)
        .mapToObj(
            number -> {
              String text = resource("sql/presto/tpcds/q%02d.sql".formatted(number));
              return new Query("q" + number, text.replace("${database}.${schema}.", ""));
            })
        .toList();
  }

  static List<Query> named(String suite) throws IOException {
    return switch (suite) {
      case "tpch" -> tpch();
      case "tpcds" -> tpcds();
      case "shapes", "files" -> parse(resource("suites/" + suite + ".sql"));
      default -> parse(Files.readString(Path.of(suite)));
    };
  }

  public static String resource(String name) {
    try (InputStream text =
        Objects.requireNonNull(Suites.class.getResourceAsStream("/" + name), name)) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<Query> parse(String text) {
    return NAMED_STATEMENT
        .matcher(text)
        .results()
        .map(found -> new Query(found.group(1), found.group(2)))
        .toList();
  }
}
