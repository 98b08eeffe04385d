package dev.stretto.launcher.cli;

import dev.stretto.launcher.client.Page;
import java.util.ArrayList;
import java.util.List;

/** A query's error, with its line of SQL and a caret under the place. */
final class ErrorReport {
  /** How much of a long line is shown on each side of the caret. */
  private static final int CONTEXT = 60;

  private ErrorReport() {}

  static List<String> lines(String sql, Page.Problem problem) {
    List<String> report =
        new ArrayList<>(TerminalText.lines(problem.errorName() + ": " + problem.message()));
    Page.Location place = problem.errorLocation();
    if (place != null) {
      int[] line =
          sql.lines()
              .skip(place.lineNumber() - 1)
              .findFirst()
              .orElse("")
              .replace('\t', ' ')
              .codePoints()
              .toArray();
      int column = Math.min(place.columnNumber() - 1, line.length);
      int start = Math.max(0, column - CONTEXT);
      String before =
          (start > 0 ? "  ..." : "  ")
              + TerminalText.oneLine(new String(line, start, column - start));
      report.add(
          before
              + TerminalText.oneLine(
                  new String(line, column, Math.min(CONTEXT, line.length - column))));
      report.add(" ".repeat(TerminalText.width(before)) + "^");
    }
    return report;
  }
}
