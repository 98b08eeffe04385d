package dev.stretto.engine.function.library.eval;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import io.airlift.jcodings.exception.JCodingsException;
import io.airlift.jcodings.specific.NonStrictUTF8Encoding;
import io.airlift.joni.Matcher;
import io.airlift.joni.Option;
import io.airlift.joni.Regex;
import io.airlift.joni.Region;
import io.airlift.joni.Syntax;
import io.airlift.joni.WarnCallback;
import io.airlift.joni.exception.JOniException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Regular expressions on Joni, the engine that defines Presto's dialect of them. */
public final class Regexps {
  /** Presto would give pieces of characters, which no text can hold. */
  public static final String CUTS_CHARACTERS =
      "An empty delimiter or match is not supported in text that is not ASCII";

  private static final Function<String, Regex> COMPILED = Arguments.cached(Regexps::compile);
  private static final Pattern REPLACEMENT_TOKEN =
      Pattern.compile("\\\\(.)|\\$\\{([^}]*)}|\\$(\\d+)|([^\\\\$]+)|.", Pattern.DOTALL);

  private Regexps() {}

  /** One pass over a text's matches. The pieces that it gives have a char for each byte. */
  private static final class Search {
    private final Regex regex;
    private final byte[] text;
    private final Matcher matcher;
    private int next;
    private int previousEnd;
    private int end;

    Search(String subject, String pattern) {
      regex = COMPILED.apply(pattern);
      text = subject.getBytes(UTF_8);
      matcher = regex.matcher(text);
    }

    boolean find() {
      previousEnd = end;
      if (next > text.length || matcher.search(next, text.length, Option.DEFAULT) < 0) {
        return false;
      }
      end = matcher.getEnd();
      // After an empty match Presto moves on by a byte, even into the middle of a character.
      next = end == matcher.getBegin() ? end + 1 : end;
      return true;
    }

    @Nullable String group(long number) {
      if (number < 0 || number > regex.numberOfCaptures()) {
        throw Arguments.invalid(
            "Pattern has %d groups. Cannot access group %d"
                .formatted(regex.numberOfCaptures(), number));
      }
      Region region = matcher.getEagerRegion();
      int from = region.beg[(int) number];
      return from < 0 ? null : between(from, region.end[(int) number]);
    }

    int groupNamed(String name) {
      byte[] bytes = name.getBytes(ISO_8859_1);
      try {
        return regex.nameToBackrefNumber(bytes, 0, bytes.length, matcher.getEagerRegion());
      } catch (JOniException e) {
        throw Arguments.invalid("Illegal replacement sequence: unknown group { " + name + " }");
      }
    }

    String beforeMatch() {
      return between(previousEnd, matcher.getBegin());
    }

    String rest() {
      return between(end, text.length);
    }

    private String between(int from, int to) {
      return new String(text, from, to - from, ISO_8859_1);
    }
  }

  public static boolean like(String text, String pattern) {
    return new Search(text, pattern).find();
  }

  public static int groupCount(String pattern) {
    return COMPILED.apply(pattern).numberOfCaptures();
  }

  public static @Nullable String extract(String text, String pattern, long group) {
    Search search = new Search(text, pattern);
    return search.find() ? decode(search.group(group)) : null;
  }

  public static List<@Nullable String> extractAll(String text, String pattern, long group) {
    List<@Nullable String> found = new ArrayList<>();
    for (Search search = new Search(text, pattern); search.find(); ) {
      found.add(decode(search.group(group)));
    }
    return found;
  }

  /** The groups of every match, one match after another. */
  public static List<@Nullable String> allGroups(String text, String pattern) {
    List<@Nullable String> found = new ArrayList<>();
    for (Search search = new Search(text, pattern); search.find(); ) {
      for (int group = 1; group <= search.regex.numberOfCaptures(); group++) {
        found.add(decode(search.group(group)));
      }
    }
    return found;
  }

  public static List<@Nullable String> split(String text, String pattern) {
    List<@Nullable String> parts = new ArrayList<>();
    Search search = new Search(text, pattern);
    while (search.find()) {
      parts.add(decode(search.beforeMatch()));
    }
    parts.add(decode(search.rest()));
    return parts;
  }

  public static @Nullable String replace(String text, String pattern, String replacement) {
    String bytes = new String(replacement.getBytes(UTF_8), ISO_8859_1);
    StringBuilder result = new StringBuilder();
    Search search = new Search(text, pattern);
    while (search.find()) {
      result.append(search.beforeMatch());
      for (var token = REPLACEMENT_TOKEN.matcher(bytes); token.find(); ) {
        result.append(expand(token, search));
      }
    }
    return decode(result.append(search.rest()).toString());
  }

  private static @Nullable String decode(@Nullable String piece) {
    if (piece == null) {
      return null;
    }
    byte[] bytes = piece.getBytes(ISO_8859_1);
    if (!Utf8.isWellFormed(bytes)) {
      throw new StrettoException(ErrorCode.NOT_SUPPORTED, CUTS_CHARACTERS);
    }
    return new String(bytes, UTF_8);
  }

  private static String expand(MatchResult token, Search search) {
    if (token.group(1) != null || token.group(4) != null) {
      return Objects.requireNonNullElse(token.group(1), token.group());
    }
    if (token.group(2) != null) {
      return Objects.requireNonNullElse(search.group(search.groupNamed(token.group(2))), "");
    }
    String digits = token.group(3);
    if (digits == null) {
      throw Arguments.invalid("Illegal replacement sequence: " + token.group());
    }
    // $12 is group 12 if the pattern has that many, and otherwise group 1 and a 2.
    int length = 1;
    while (length < digits.length()
        && Integer.parseInt(digits.substring(0, length + 1)) <= search.regex.numberOfCaptures()) {
      length++;
    }
    String group = search.group(Integer.parseInt(digits.substring(0, length)));
    return Objects.requireNonNullElse(group, "") + digits.substring(length);
  }

  private static Regex compile(String pattern) {
    byte[] bytes = pattern.getBytes(UTF_8);
    try {
      return new Regex(
          bytes,
          0,
          bytes.length,
          Option.DEFAULT,
          NonStrictUTF8Encoding.INSTANCE,
          Syntax.Java,
          (WarnCallback) warning -> {});
    } catch (JOniException | JCodingsException e) {
      throw Arguments.invalid(e);
    }
  }
}
