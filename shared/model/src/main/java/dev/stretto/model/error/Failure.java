package dev.stretto.model.error;

import org.jspecify.annotations.Nullable;

/**
 * Why a query or task failed, in the user's terms.
 *
 * @param retriable whether submitting the query again may succeed
 */
public record Failure(
    ErrorCode code, String message, @Nullable Position position, boolean retriable) {
  public static final Failure SHUTTING_DOWN =
      retriable(ErrorCode.SERVER_SHUTTING_DOWN, "The server is shutting down");

  /** A place in the SQL text. Both count from one. */
  public record Position(int line, int column) {}

  public static Failure of(ErrorCode code, String message) {
    return new Failure(code, message, null, false);
  }

  public static Failure retriable(ErrorCode code, String message) {
    return new Failure(code, message, null, true);
  }

  /** The failure that the throwable or one of its causes carries, or else an internal error. */
  public static Failure from(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof StrettoException known) {
        return known.failure();
      }
    }
    return of(ErrorCode.GENERIC_INTERNAL_ERROR, thrown.toString());
  }
}
