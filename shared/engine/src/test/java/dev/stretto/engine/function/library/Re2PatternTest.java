package dev.stretto.engine.function.library;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.engine.function.library.eval.Regexps;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Re2PatternTest {
  private static final List<String> PATTERN_PARTS =
      List.of(
          "a",
          "b",
          "é",
          "1",
          ".",
          "\\d",
          "\\w",
          "\\W",
          "\\s",
          "\\S",
          "\\.",
          "[ab]",
          "[^a]",
          "[a-c1]",
          "[\\s\\d]",
          "[\\w-]",
          "[^\\s]",
          "(",
          "(",
          "(?:",
          ")",
          ")",
          "(a|ab)",
          "(b*)",
          "|",
          "*",
          "+",
          "?",
          "*?",
          "{2}",
          "{1,2}",
          "^",
          "$",
          "(?i)",
          "-",
          " ");
  private static final List<String> TEXT_PARTS =
      List.of("a", "a", "b", "A", "é", "1", " ", "\n", "\r", "\013", ".", "-", "😀");

  @ParameterizedTest
  @ValueSource(strings = {"\\d+", "^[A-Z][a-z]*$", "(?i)special.*requests", "(\\w+)@(\\w+)\\.com"})
  void everydayPatternsRunInDuckDb(String pattern) {
    assertThat(Re2Pattern.from(pattern)).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"(?<=a)b", "(.)\\1", "\\bword", "\\p{L}", "a++", "[a&&b]", "(", "a{2,1}"})
  void othersAreLeftToJava(String pattern) {
    assertThat(Re2Pattern.from(pattern)).isEmpty();
  }

  @Test
  void translatedPatternsFindWhatPrestosEngineFinds() throws SQLException {
    Random random = new Random(7);
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query =
            duckDb.prepareStatement(
                "SELECT regexp_matches($1, $2), regexp_replace($1, $2, '<\\0>', 'g')")) {
      for (int compared = 0; compared < Integer.getInteger("patterns", 500); ) {
        String pattern = pick(random, PATTERN_PARTS, 1 + random.nextInt(5));
        String text = pick(random, TEXT_PARTS, random.nextInt(8));
        Re2Pattern translated = Re2Pattern.from(pattern).orElse(null);
        if (translated == null || (translated.endAnchored() && text.endsWith("\n"))) {
          continue;
        }
        compared++;
        query.setString(1, text);
        query.setString(2, translated.text());
        try (ResultSet row = query.executeQuery()) {
          row.next();
          assertThat(row.getBoolean(1))
              .as("%s in %s", pattern, text)
              .isEqualTo(Regexps.like(text, pattern));
          if (translated.findsSameMatches()) {
            assertThat(row.getString(2))
                .as("%s in %s", pattern, text)
                .isEqualTo(Regexps.replace(text, pattern, "<$0>"));
          }
        }
      }
    }
  }

  private static String pick(Random random, List<String> parts, int count) {
    return random.ints(count, 0, parts.size()).mapToObj(parts::get).collect(Collectors.joining());
  }
}
