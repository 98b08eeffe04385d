package dev.stretto.catalog.files.text;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import dev.stretto.catalog.files.format.Content;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the rows say about one column, or one part of a JSON value. */
@JsonAutoDetect(fieldVisibility = Visibility.ANY, isGetterVisibility = Visibility.NONE)
final class Evidence {
  private static final int COUNTED_VALUES = 2_000;
  private static final int MAX_VALUE_LENGTH = 400;
  private static final int REMEMBERED_VALUES = 5_000;

  /** The first white space character after the plain space. */
  private static final char FIRST_WIDE_SPACE = '\u1680';

  /** Those that every value fits. None means text. */
  final Set<Spelling> spellings = EnumSet.allOf(Spelling.class);

  long values;
  long bytes;
  boolean sawMarker;

  /** Whether every value of the column has been seen, and a bare cast reads them all. */
  boolean castable = true;

  /** The first value that could be read in two ways, and where it is. */
  String example = "";

  private @Nullable Set<String> counted = new HashSet<>();
  private @Nullable Set<String> judged = new HashSet<>();
  private int formsSeen;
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
      castable = false;
    } else {
      values++;
      if (isNew(text)) {
        narrow(text, line);
      }
    }
  }

  /** Counts the value, which is not empty, only if it is not blank and can change nothing. */
  boolean addIfUsual(char[] text, int start, int end) {
    boolean usual =
        values >= COUNTED_VALUES
            && (spellings.isEmpty()
                ? isFilled(text, start, end)
                : (formsSeen & bit(Form.of(text, start, end))) != 0);
    if (usual) {
      values++;
      bytes += end - start + 1;
    }
    return usual;
  }

  /** A NUL marks the end of a file, and so is never usual. */
  private static boolean isFilled(char[] text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (text[i] > ' ' && text[i] < FIRST_WIDE_SPACE) {
        return text[end - 1] != 0;
      }
    }
    return false;
  }

  private static int bit(Form form) {
    return form == Form.OTHER ? 0 : 1 << form.ordinal();
  }

  private boolean isNew(String text) {
    Form form = Form.of(text.toCharArray(), 0, text.length());
    castable &= form.castable();
    if (form == Form.OTHER) {
      return judged == null
          || (judged.size() < REMEMBERED_VALUES ? judged.add(text) : !judged.contains(text));
    }
    boolean first = (formsSeen & bit(form)) == 0;
    formsSeen |= bit(form);
    return first;
  }

  private void narrow(String text, long line) {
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

  /** Whether the values so far have a type, and this one would make them text. */
  boolean isBrokenBy(String text) {
    return isTyped() && !isNull(text) && Collections.disjoint(spellings, spellingsOf(text));
  }

  boolean isTyped() {
    return values > 0 && !spellings.isEmpty();
  }

  /** Ends the reading of a file, which was read whole or sampled. */
  void finish(boolean whole) {
    castable &= whole;
    if (counted != null) {
      sample =
          new Content.Sample(Math.min(values, COUNTED_VALUES), Math.min(values, counted.size()));
    }
    counted = null;
    judged = null;
  }

  Content.Sample sample() {
    return sample;
  }

  void add(Evidence other) {
    spellings.retainAll(other.spellings);
    values += other.values;
    sawMarker |= other.sawMarker;
    castable &= other.castable;
    example = example.isEmpty() ? other.example : example;
  }
}
