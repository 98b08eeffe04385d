package dev.stretto.engine.sql;

import dev.stretto.engine.function.RaisedErrors;
import dev.stretto.model.error.Failure;

/** Puts DuckDB's errors in the user's terms. */
public final class EngineErrors {
  private EngineErrors() {}

  public static Failure translate(Throwable thrown) {
    return RaisedErrors.decode(String.valueOf(thrown.getMessage()))
        .orElseGet(() -> Failure.from(thrown));
  }
}
