package dev.stretto.engine.sql;

import dev.stretto.engine.function.Environment;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.Stage.OutputLayout;
import java.util.Map;

/** Prints a fragment as one DuckDB SELECT. */
public final class SqlPrinter {
  private SqlPrinter() {}

  /**
   * The SELECT gives the fragment's outputs, or for a TableWrite its input's; if there are none,
   * one BOOLEAN column. With hash keys, the INTEGER bucket comes last.
   *
   * @param sources for each Scan and RemoteSource, a SELECT of its columns by position
   */
  public static String print(
      PlanNode fragment,
      Map<SourceId, String> sources,
      OutputLayout layout,
      Environment environment) {
    throw new StrettoException(ErrorCode.NOT_SUPPORTED, "Fragments cannot be printed yet");
  }
}
