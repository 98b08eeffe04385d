package dev.stretto.catalog.files.text;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import dev.stretto.engine.type.SqlText;
import dev.stretto.model.type.Type;
import dev.stretto.model.type.Type.Kind;
import java.time.Month;
import java.time.Year;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A way in which people write values of a type. The same regular expression picks a column's
 * spelling during planning and guards its conversion in every task. Earlier ones are preferred.
 */
enum Spelling {
  BOOLEAN(Type.BOOLEAN, "(?i:true|false)"),
  INTEGER(Type.BIGINT, "-?(0|[1-9]\\d{0,18})"),
  /** A whole number with more digits than a double keeps is more likely a code. */
  POINT(Type.DOUBLE, Parts.fractions("\\.") + "|(?i:nan|[-+]?inf(inity)?)"),
  COMMA_THOUSANDS(Type.BIGINT, Parts.thousands(",")),
  POINT_THOUSANDS(Type.BIGINT, Parts.thousands("\\.")),
  GROUPED_POINT(
      Type.DOUBLE, Parts.asInAccounts(Parts.fractions("\\.") + "|" + Parts.grouped(",", "\\."))),
  COMMA(Type.DOUBLE, Parts.asInAccounts(Parts.fractions(",") + "|" + Parts.grouped(".", ","))),
  YEAR_FIRST(Type.DATE, Parts.YEAR_FIRST),
  DAY_FIRST(Type.DATE, Parts.DAY_FIRST),
  MONTH_FIRST(Type.DATE, Parts.MONTH_FIRST),
  NAMED_MONTH(Type.DATE, Parts.NAMED_MONTH),
  YEAR_FIRST_TIME(Type.TIMESTAMP, Parts.YEAR_FIRST + Parts.TIME),
  DAY_FIRST_TIME(Type.TIMESTAMP, Parts.DAY_FIRST + Parts.TIME),
  MONTH_FIRST_TIME(Type.TIMESTAMP, Parts.MONTH_FIRST + Parts.TIME),
  NAMED_MONTH_TIME(Type.TIMESTAMP, Parts.NAMED_MONTH + Parts.TIME),
  INSTANT(Type.TIMESTAMP_WITH_TIME_ZONE, Parts.ISO_TIMESTAMP + "(Z| UTC|[-+]\\d\\d(:?\\d\\d)?)");

  static final Set<Spelling> WITH_POINT = EnumSet.of(POINT, COMMA_THOUSANDS, GROUPED_POINT);
  static final Set<Spelling> WITH_COMMA = EnumSet.of(POINT_THOUSANDS, COMMA);
  static final Set<Spelling> WITH_DAY_FIRST = EnumSet.of(DAY_FIRST, DAY_FIRST_TIME);
  static final Set<Spelling> WITH_MONTH_FIRST = EnumSet.of(MONTH_FIRST, MONTH_FIRST_TIME);

  /** What stands for NULL in a column that is not text. */
  static final List<String> NULLS =
      List.of("", "NULL", "null", "NA", "N/A", "n/a", "#N/A", "\\N", "None");

  private static final String PADDING = " \t\u00a0";
  private static final Pattern SEPARATORS = Pattern.compile("[-/., T]+");
  private static final List<String> TIMES =
      List.of("", " %H:%M:%S", " %H:%M", " %H:%M:%S.%f", " %I:%M:%S %p", " %I:%M %p");

  private final Type type;
  private final Pattern pattern;

  Spelling(Type type, String regex) {
    this.type = type;
    this.pattern = Pattern.compile(regex);
  }

  Type type() {
    return type;
  }

  /** Without padding, and with a plain minus sign. */
  static String tidy(String text) {
    return CharMatcher.anyOf(PADDING).trimFrom(text).replace('\u2212', '-');
  }

  static String tidySql(String text) {
    return "replace(trim(" + text + ", " + SqlText.string(PADDING) + "), chr(8722), '-')";
  }

  /** The text must be tidy. */
  boolean fits(String text) {
    if (!pattern.matcher(text).matches()) {
      return false;
    }
    return switch (this) {
      case INTEGER -> Longs.tryParse(text) != null;
      case YEAR_FIRST, YEAR_FIRST_TIME, INSTANT -> isDay(text, 0, 1, 2);
      case DAY_FIRST, DAY_FIRST_TIME -> isDay(text, 2, 1, 0);
      case MONTH_FIRST, MONTH_FIRST_TIME -> isDay(text, 2, 0, 1);
      default -> true;
    };
  }

  private static boolean isDay(String text, int yearAt, int monthAt, int dayAt) {
    String[] parts = SEPARATORS.split(text, 4);
    int month = Integer.parseInt(parts[monthAt]);
    int day = Integer.parseInt(parts[dayAt]);
    return month >= 1
        && month <= 12
        && day >= 1
        && day <= Month.of(month).length(Year.isLeap(Integer.parseInt(parts[yearAt])));
  }

  /** SQL for the value, or NULL if the text does not fit. An instant is a timestamp in UTC. */
  String parse(String text) {
    String trimmed = tidySql(text);
    String general = when(matches(trimmed, pattern.pattern()), convert(trimmed));
    String cast = tryCast(text);
    // DuckDB's casts round 1.5 to 2 and drop the zeros of 007, so each quick way has its guard.
    String quick =
        switch (this) {
          case INTEGER -> when("CAST(" + cast + " AS VARCHAR) = " + text, cast);
          case POINT -> when(matches(text, Parts.PLAIN_FRACTION), cast);
          case YEAR_FIRST -> when("strlen(" + text + ") = 10 AND " + text + " LIKE '____-%'", cast);
          case YEAR_FIRST_TIME -> when(matches(text, Parts.ISO_TIMESTAMP), cast);
          default -> null;
        };
    return quick == null ? general : "coalesce(" + quick + ", " + general + ")";
  }

  private String convert(String text) {
    return switch (this) {
      case BOOLEAN, INTEGER, POINT -> tryCast(text);
      case COMMA_THOUSANDS, POINT_THOUSANDS -> tryCast(replace(text, "[^-\\d]", ""));
      case GROUPED_POINT -> tryCast(replace(signFirst(text), "[^-+.\\deE]", ""));
      case COMMA ->
          tryCast("replace(" + replace(signFirst(text), "[^-+,\\deE]", "") + ", ',', '.')");
      case YEAR_FIRST, YEAR_FIRST_TIME -> date(text, "%Y %m %d");
      case DAY_FIRST, DAY_FIRST_TIME -> date(text, "%d %m %Y");
      case MONTH_FIRST, MONTH_FIRST_TIME -> date(text, "%m %d %Y");
      case NAMED_MONTH, NAMED_MONTH_TIME ->
          date(text, "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y");
      case INSTANT -> "make_timestamp(epoch_us(TRY_CAST(" + text + " AS TIMESTAMPTZ)))";
    };
  }

  private static String signFirst(String text) {
    return replace(text, "^\\((.*)\\)$|^(.*)-$", "-\\1\\2");
  }

  private String date(String text, String... dates) {
    String spaced = replace(text, "^(\\w+)[-/., ]+(\\w+)[-/., ]+(\\d+)[T, ]*", "\\1 \\2 \\3 ");
    String formats =
        (type.is(Kind.DATE) ? List.of("") : TIMES)
            .stream()
                .flatMap(time -> Arrays.stream(dates).map(date -> SqlText.string(date + time)))
                .collect(Collectors.joining(", "));
    return tryCast(
        "try_strptime(rtrim("
            + replace(spaced, "(\\.\\d{1,6})\\d*", "\\1")
            + "), ["
            + formats
            + "])");
  }

  private String tryCast(String sql) {
    return "TRY_CAST(" + sql + " AS " + SqlText.type(type) + ")";
  }

  private static String when(String condition, String value) {
    return "CASE WHEN " + condition + " THEN " + value + " END";
  }

  private static String matches(String text, String regex) {
    return "regexp_full_match(" + text + ", " + SqlText.string(regex) + ")";
  }

  private static String replace(String text, String regex, String replacement) {
    return "regexp_replace(%s, %s, %s, 'g')"
        .formatted(text, SqlText.string(regex), SqlText.string(replacement));
  }

  /** In the syntax that Java and RE2 share. */
  private static final class Parts {
    static final String YEAR_FIRST = "\\d{4}(-\\d\\d?-|/\\d\\d?/|\\.\\d\\d\\.)\\d\\d?";
    static final String DAY_FIRST = "\\d\\d?(-\\d\\d?-|/\\d\\d?/|\\.\\d\\d?\\.)\\d{4}";
    static final String MONTH_FIRST = "\\d\\d?(-\\d\\d?-|/\\d\\d?/)\\d{4}";
    static final String MONTH =
        "(?i:jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?)";
    static final String NAMED_MONTH =
        "(\\d\\d?[-/ ]" + MONTH + "[-/ ]|" + MONTH + " \\d\\d?,? )\\d{4}";
    static final String PLAIN_FRACTION = "-?(0|[1-9]\\d{0,14})(\\.\\d+)?";
    static final String SIXTY = ":[0-5]\\d";
    static final String TIME =
        "((T|,? )(([01]?\\d|2[0-3])"
            + SIXTY
            + "("
            + SIXTY
            + "(\\.\\d+)?)?|(0?[1-9]|1[0-2])"
            + SIXTY
            + "("
            + SIXTY
            + ")? (?i:[ap]m)))?";
    static final String ISO_TIMESTAMP =
        "\\d{4}-\\d\\d-\\d\\d[T ]([01]\\d|2[0-3])" + SIXTY + SIXTY + "(\\.\\d+)?";

    static String fractions(String mark) {
      return "(-?(0|[1-9]\\d{0,14})|[-+]?((0|[1-9]\\d*)"
          + mark
          + "\\d*|"
          + mark
          + "\\d+))([eE][-+]?\\d{1,3})?";
    }

    /** Accountants put a negative number in brackets, or its minus sign last. */
    static String asInAccounts(String number) {
      return number + "|\\((" + number + ")\\)|(" + number + ")-";
    }

    static String thousands(String mark) {
      return "-?(0|[1-9]\\d{0,17}|[1-9]\\d{0,2}(" + mark + "\\d{3}){1,5})";
    }

    static String grouped(String separator, String mark) {
      return "[-+]?[1-9]\\d{0,2}(["
          + separator
          + " '\u2019\u00a0\u202f]\\d{3})+("
          + mark
          + "\\d+)?";
    }
  }
}
