package dev.stretto.launcher.cli;

import dev.stretto.launcher.client.Page;
import java.io.PrintWriter;
import java.util.Locale;

/** One line that is redrawn in place while a query runs. */
final class ProgressBar {
  private static final int WIDTH = 24;
  private static final long QUIET_MILLIS = 300;
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter terminal;
  private boolean shown;

  ProgressBar(PrintWriter terminal) {
    this.terminal = terminal;
  }

  void show(Page.Progress progress) {
    if (progress.elapsedTimeMillis() < QUIET_MILLIS) {
      return;
    }
    int filled =
        (int) ((long) WIDTH * progress.completedSplits() / Math.max(1, progress.totalSplits()));
    terminal
        .printf(
            Locale.ROOT,
            "%s%s [%-" + WIDTH + "s] %d/%d splits, %.1f s",
            ERASE_LINE,
            progress.state(),
            "#".repeat(filled),
            progress.completedSplits(),
            progress.totalSplits(),
            progress.elapsedTimeMillis() / 1e3)
        .flush();
    shown = true;
  }

  void clear() {
    if (shown) {
      terminal.append(ERASE_LINE).flush();
      shown = false;
    }
  }
}
