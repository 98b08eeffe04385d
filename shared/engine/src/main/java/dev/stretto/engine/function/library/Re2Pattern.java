package dev.stretto.engine.function.library;

import dev.stretto.engine.function.library.eval.Regexps;
import dev.stretto.model.error.StrettoException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A regular expression that means the same to DuckDB's RE2 as the one it was made from means to
 * Presto. Only a plain subset qualifies: no look-around, back reference, word boundary or property.
 *
 * @param endAnchored whether it has a $, which for Presto also matches before a last newline
 * @param repeatsGroup whether a group repeats; the engines may then capture differently
 */
record Re2Pattern(
    String text, int groups, boolean endAnchored, boolean repeatsGroup, boolean matchesEmpty) {
  private static final int MAX_LENGTH = 1_000;
  private static final String SPACE = "\\t-\\r ";
  private static final String ESCAPE = "\\\\[dwtnrf\\p{Punct} ]";
  private static final String MEMBER = "(?:" + ESCAPE + "|\\\\s|[^\\\\\\[\\]&])";
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<atom>\\[\\^?+"
              + MEMBER
              + "++]|"
              + ESCAPE
              + "|\\\\[DWsS]|[^\\\\\\[\\](){}*+?|^$]|\\))"
              + "(?<repeat>(?:[*+?]|\\{\\d\\d?(?:,\\d{0,2})?})\\??)?"
              + "|\\((?:\\?:)?|[|^$]");

  static Optional<Re2Pattern> from(String pattern) {
    if (pattern.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    String flags =
        pattern.startsWith("(?i)") && pattern.chars().allMatch(c -> c < 128) ? "(?i)" : "";
    StringBuilder text = new StringBuilder(flags);
    boolean endAnchored = false;
    boolean repeatsGroup = false;
    Matcher token = TOKEN.matcher(pattern);
    for (int at = flags.length(); at < pattern.length(); at = token.end()) {
      if (!token.region(at, pattern.length()).lookingAt()) {
        return Optional.empty();
      }
      String atom = Objects.requireNonNullElse(token.group("atom"), token.group());
      String repeat = Objects.requireNonNullElse(token.group("repeat"), "");
      // RE2 refuses nested counts whose product is large.
      if (atom.equals(")") && repeat.startsWith("{")) {
        return Optional.empty();
      }
      endAnchored |= atom.equals("$");
      repeatsGroup |= atom.equals(")") && !repeat.isEmpty() && !repeat.startsWith("?");
      text.append(withVerticalTab(atom)).append(repeat);
    }
    try {
      return Optional.of(
          new Re2Pattern(
              text.toString(),
              Regexps.groupCount(pattern),
              endAnchored,
              repeatsGroup,
              Regexps.like("", pattern)));
    } catch (StrettoException malformed) {
      return Optional.empty();
    }
  }

  /** Whether each match and group is the same too, and not only the fact of a match. */
  boolean findsSameMatches() {
    return !repeatsGroup && !matchesEmpty;
  }

  /** RE2's class of spaces lacks the vertical tab. */
  private static String withVerticalTab(String atom) {
    if (atom.startsWith("[")) {
      return Pattern.compile("\\\\.")
          .matcher(atom)
          .replaceAll(
              escape ->
                  Matcher.quoteReplacement(
                      escape.group().equals("\\s") ? "\\v\\s" : escape.group()));
    }
    return switch (atom) {
      case "\\s" -> "[" + SPACE + "]";
      case "\\S" -> "[^" + SPACE + "]";
      default -> atom;
    };
  }
}
