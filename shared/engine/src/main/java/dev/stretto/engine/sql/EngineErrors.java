package dev.stretto.engine.sql;

import dev.stretto.engine.function.RaisedErrors;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts DuckDB's errors in the user's terms. Its own text, which may quote SQL, is left out. */
public final class EngineErrors {

  private static final Map<String, String> INTEGER_NAMES =
      Map.of("8", "tinyint", "16", "smallint", "32", "integer", "64", "bigint");

  private record Rule(Pattern pattern, ErrorCode code, Function<Matcher, String> message) {
    Rule(String pattern, ErrorCode code, Function<Matcher, String> message) {
      this(Pattern.compile(pattern), code, message);
    }

    Rule(String pattern, ErrorCode code, String message) {
      this(pattern, code, match -> message);
    }
  }

  /** The first that is found in the error's first line applies. */
  private static final List<Rule> RULES =
      List.of(
          new Rule(
              "No space left|Disk quota|max_temp_directory_size|failed to offload",
              ErrorCode.EXCEEDED_SPILL_LIMIT,
              "A worker ran out of disk space"),
          new Rule(
              "Out of Memory Error|bad_alloc",
              ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT,
              "Query exceeded a worker's memory limit"),
          new Rule("INTERRUPT Error", ErrorCode.USER_CANCELED, "Query was canceled"),
          new Rule(
              "Overflow in (\\w+) of INT(8|16|32|64) \\(([^)]*)\\)",
              ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
              match ->
                  INTEGER_NAMES.get(match.group(2))
                      + " "
                      + match.group(1)
                      + " overflow: "
                      + match.group(3)),
          new Rule(
              "(?i)(?:Overflow in|Could not (?:cast|convert)|Casting value|Failed to cast).*decimal",
              ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
              "Decimal overflow"),
          new Rule(
              "with value (\\S+) can't be cast because the value is out of range",
              ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
              match -> "Value is out of range: " + match.group(1)),
          new Rule(
              "(?:IO|Invalid Input|Permission|Conversion) Error.*?[\"']([^\"']*/[^\"']+)[\"']",
              ErrorCode.BAD_DATA,
              match -> "Cannot read or write file " + match.group(1)),
          new Rule(
              "IO Error|CSV Error|TProtocolException|(?i:parquet)",
              ErrorCode.BAD_DATA,
              "A file is damaged or cannot be read"),
          new Rule(
              "Map keys must be unique",
              ErrorCode.INVALID_CAST_ARGUMENT,
              "Duplicate map keys are not allowed"),
          new Rule(
              "Map keys can ?not be NULL",
              ErrorCode.INVALID_FUNCTION_ARGUMENT,
              "map key cannot be null"),
          new Rule(
              "Out of Range Error",
              ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE,
              "A value is out of range"),
          new Rule(
              "Conversion Error",
              ErrorCode.INVALID_CAST_ARGUMENT,
              "A value cannot be converted to the type it needs"),
          new Rule(
              "Invalid Input Error",
              ErrorCode.INVALID_FUNCTION_ARGUMENT,
              "A function was given an invalid argument"),
          new Rule(
              "expression depth limit|memory exhausted",
              ErrorCode.NOT_SUPPORTED,
              "The query is nested too deeply"),
          new Rule(
              "Not implemented Error",
              ErrorCode.NOT_SUPPORTED,
              "The query uses a combination of features that is not supported"));

  private EngineErrors() {}

  public static Failure translate(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      Optional<Failure> failure =
          cause instanceof StrettoException known
              ? Optional.of(known.failure())
              : recognize(String.valueOf(cause.getMessage()));
      if (failure.isPresent()) {
        return failure.get();
      }
    }
    return Failure.of(
        ErrorCode.GENERIC_INTERNAL_ERROR,
        "The query could not be run; the worker's log has the cause");
  }

  private static Optional<Failure> recognize(String message) {
    // A streamed query's real error may follow a line that says only that it failed.
    String text = message.replaceFirst("^.*(?:pending|closed) query result\\R", "");
    return RaisedErrors.decode(text).or(() -> byRule(text.lines().findFirst().orElse("")));
  }

  private static Optional<Failure> byRule(String line) {
    for (Rule rule : RULES) {
      Matcher match = rule.pattern().matcher(line);
      if (match.find()) {
        return Optional.of(Failure.of(rule.code(), rule.message().apply(match)));
      }
    }
    return Optional.empty();
  }
}
