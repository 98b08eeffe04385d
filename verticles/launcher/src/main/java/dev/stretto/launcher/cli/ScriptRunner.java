package dev.stretto.launcher.cli;

import com.facebook.presto.sql.parser.StatementSplitter;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Page;
import dev.stretto.launcher.client.QueryFailedException;
import dev.stretto.launcher.client.StrettoClient;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a script's statements in one session, and prints their results until one fails. */
final class ScriptRunner {
  private final StrettoClient client;
  private final ClientSession session;
  private final ResultPrinter.Format format;
  private final PrintWriter out;
  private final PrintWriter err;
  private final ProgressBar progress;
  private @Nullable ResultPrinter printer;
  private volatile @Nullable String runningQuery;

  /** The reader of standard output has gone, as {@code head} does. */
  private static final class OutputClosed extends RuntimeException {}

  ScriptRunner(
      StrettoClient client,
      ClientSession session,
      ResultPrinter.Format format,
      PrintWriter out,
      PrintWriter err,
      boolean showProgress) {
    this.client = client;
    this.session = session;
    this.format = format;
    this.out = out;
    this.err = err;
    this.progress = new ProgressBar(showProgress ? err : new PrintWriter(Writer.nullWriter()));
  }

  ExitCode run(String script) {
    for (String sql : statements(script)) {
      try {
        runStatement(sql);
      } catch (QueryFailedException e) {
        progress.clear();
        ErrorReport.lines(sql, e.problem()).forEach(err::println);
        return ExitCode.QUERY_FAILED;
      } catch (OutputClosed e) {
        return ExitCode.OUTPUT_CLOSED;
      } finally {
        runningQuery = null;
        progress.clear();
        out.flush();
      }
    }
    return ExitCode.OK;
  }

  /** Called from another thread. */
  void cancel() {
    String query = runningQuery;
    if (query != null) {
      client.cancel(query, session);
    }
  }

  private static List<String> statements(String script) {
    if (!script.contains(";")) {
      return List.of(script);
    }
    StatementSplitter splitter = new StatementSplitter(script);
    return Stream.concat(
            splitter.getCompleteStatements().stream().map(StatementSplitter.Statement::statement),
            Stream.of(splitter.getPartialStatement()))
        .filter(sql -> !StatementSplitter.isEmptyStatement(sql))
        .toList();
  }

  private void runStatement(String sql) {
    printer = null;
    Page last = client.stream(sql, session, this::print);
    progress.clear();
    if (printer != null) {
      printer.finish();
    } else {
      err.println(
          last.updateType()
              + (last.updateCount() == null
                  ? ""
                  : ": " + ResultPrinter.rowCount(last.updateCount())));
    }
  }

  private void print(Page page) {
    runningQuery = page.id();
    if (printer == null
        && page.columns() != null
        && page.updateType() == null
        && (page.data() != null || page.nextUri() == null)) {
      printer = format.printer(page.columns(), out);
    }
    if (printer == null) {
      progress.show(page.stats());
      return;
    }
    progress.clear();
    page.rows().forEach(printer::print);
    if (out.checkError()) {
      throw new OutputClosed();
    }
  }
}
