package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Insert;
import com.facebook.presto.sql.tree.Node;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import java.util.function.Supplier;

/** Errors that point at a place in the statement, worded as Presto words them. */
public final class Errors {
  private Errors() {}

  /** Presto reports wrong names and types under the same code as wrong syntax. */
  public static StrettoException invalid(Node node, String message) {
    return at(node, ErrorCode.SYNTAX_ERROR, message);
  }

  public static StrettoException notSupported(Node node, String message) {
    return at(node, ErrorCode.NOT_SUPPORTED, message);
  }

  public static StrettoException at(Node node, ErrorCode code, String message) {
    return node.getLocation()
        .map(place -> at(place.getLineNumber(), place.getColumnNumber(), code, message))
        // The parser gives INSERT no place.
        .orElseGet(
            () ->
                node instanceof Insert
                    ? at(1, 1, code, message)
                    : new StrettoException(code, message));
  }

  public static StrettoException at(int line, int column, ErrorCode code, String message) {
    return new StrettoException(
        new Failure(
            code,
            "line " + line + ":" + column + ": " + message,
            new Failure.Position(line, column),
            false));
  }

  /** Gives the node's position to a user error that has none. */
  public static <T> T within(Node node, Supplier<T> work) {
    try {
      return work.get();
    } catch (StrettoException e) {
      Failure failure = e.failure();
      boolean unplaced =
          failure.position() == null && failure.code().kind() == ErrorCode.Kind.USER_ERROR;
      throw unplaced ? at(node, failure.code(), failure.message()) : e;
    }
  }
}
