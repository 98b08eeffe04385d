package dev.stretto.catalog.files.text;

import dev.stretto.catalog.files.format.Content;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a sample says about one column, or one part of a JSON value. */
final class Evidence {
  private static final int COUNTED_VALUES = 2_000;
  private static final int MAX_VALUE_LENGTH = 400;
  private static final Set<Spelling> SMALL_INTEGER = spellingsOf("1");
  private static final Set<Spelling> PLAIN_FRACTION = spellingsOf("0.5");

  /** Those that every value fits. None means text. */
  final Set<Spelling> spellings = EnumSet.allOf(Spelling.class);

  long values;
  long bytes;
  boolean sawMarker;

  /** The first value that could be read in two ways, and where it is. */
  String example = "";

  private @Nullable Set<String> counted = new HashSet<>();
  private Content.Sample sample = new Content.Sample(0, 0);

  static Set<Spelling> spellingsOf(String text) {
    Set<Spelling> fitting = EnumSet.allOf(Spelling.class);
    String trimmed = Spelling.tidy(text);
    fitting.removeIf(spelling -> trimmed.length() > MAX_VALUE_LENGTH || !spelling.fits(trimmed));
    return fitting;
  }

  static boolean isNull(String text) {
    return text.isEmpty() || Spelling.NULLS.contains(Spelling.tidy(text));
  }

  void add(String text, long line) {
    bytes += text.length() + 1;
    if (text.isEmpty()) {
      return;
    }
    if (counted != null && values < COUNTED_VALUES) {
      counted.add(text);
    }
    if (spellings.isEmpty()) {
      values++;
    } else if (isNull(text)) {
      sawMarker = true;
    } else {
      values++;
      narrow(text, line);
    }
  }

  private void narrow(String text, long line) {
    Set<Spelling> plain = plainNumber(text);
    if (plain != null) {
      spellings.retainAll(plain);
      return;
    }
    String trimmed = Spelling.tidy(text);
    Set<Spelling> fitting = EnumSet.noneOf(Spelling.class);
    for (Spelling spelling : spellings) {
      // Whatever is a date is also a timestamp, which saves asking twice.
      if (trimmed.length() <= MAX_VALUE_LENGTH
          && ((spelling == Spelling.YEAR_FIRST_TIME && fitting.contains(Spelling.YEAR_FIRST))
              || spelling.fits(trimmed))) {
        fitting.add(spelling);
      }
    }
    spellings.retainAll(fitting);
    if (example.isEmpty() && !fitting.contains(Spelling.INTEGER)) {
      example = "'" + trimmed + "' on line " + line;
    }
  }

  /** The spellings of the commonest values, found without a regular expression. */
  private static @Nullable Set<Spelling> plainNumber(String text) {
    int start = text.charAt(0) == '-' ? 1 : 0;
    int point = -1;
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '.' && point < 0) {
        point = i;
      } else if (c < '0' || c > '9') {
        return null;
      }
    }
    int digits = (point < 0 ? text.length() : point) - start;
    if (digits == 0
        || digits > 15
        || (digits > 1 && text.charAt(start) == '0')
        || (point >= 0 && text.length() - point == 4)) {
      return null;
    }
    return point < 0 ? SMALL_INTEGER : PLAIN_FRACTION;
  }

  /** Whether the values so far have a type, and this one would make them text. */
  boolean isBrokenBy(String text) {
    return isTyped() && !isNull(text) && Collections.disjoint(spellings, spellingsOf(text));
  }

  boolean isTyped() {
    return values > 0 && !spellings.isEmpty();
  }

  /** Ends the sampling. */
  Content.Sample sample() {
    if (counted != null) {
      sample =
          new Content.Sample(Math.min(values, COUNTED_VALUES), Math.min(values, counted.size()));
      counted = null;
    }
    return sample;
  }

  void add(Evidence other) {
    spellings.retainAll(other.spellings);
    values += other.values;
    sawMarker |= other.sawMarker;
    example = example.isEmpty() ? other.example : example;
  }
}
