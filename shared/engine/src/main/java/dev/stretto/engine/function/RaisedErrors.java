package dev.stretto.engine.function;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries a Presto error through DuckDB's error text. It is raised by a cast that fails, because
 * DuckDB allows no call of error() inside TRY.
 */
public final class RaisedErrors {
  private static final String OPEN = "<stretto:";
  private static final String CLOSE = ":stretto>";

  /** Anchored, since DuckDB may quote the statement, markers and all, after any message. */
  private static final Pattern RAISED =
      Pattern.compile("Error: [^\\n]*?" + OPEN + "([A-Z_]+):(.*?)" + CLOSE, Pattern.DOTALL);

  /** All that Presto's TRY catches. */
  private static final Set<ErrorCode> CAUGHT =
      EnumSet.of(
          ErrorCode.DIVISION_BY_ZERO,
          ErrorCode.INVALID_CAST_ARGUMENT,
          ErrorCode.INVALID_FUNCTION_ARGUMENT,
          ErrorCode.NUMERIC_VALUE_OUT_OF_RANGE);

  private RaisedErrors() {}

  static String sql(ErrorCode code, String message) {
    String text = "'" + OPEN + code + ":' || " + message + " || '" + CLOSE + "'";
    // DuckDB's TRY lets the error for an unknown zone through.
    String failing =
        !CAUGHT.contains(code)
            ? "timezone(" + text + ", TIMESTAMP 'epoch')"
            : "CAST(" + text + " AS INTEGER)";
    return "CAST(" + failing + " AS \"NULL\")";
  }

  static String encode(Failure failure) {
    return OPEN + failure.code() + ":" + failure.message() + CLOSE;
  }

  public static Optional<Failure> decode(String engineMessage) {
    Matcher raised = RAISED.matcher(engineMessage);
    if (!raised.find()) {
      return Optional.empty();
    }
    return Arrays.stream(ErrorCode.values())
        .filter(code -> code.name().equals(raised.group(1)))
        .findFirst()
        .map(code -> Failure.of(code, raised.group(2)));
  }
}
