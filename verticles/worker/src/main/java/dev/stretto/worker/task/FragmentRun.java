package dev.stretto.worker.task;

import dev.stretto.catalog.TableWriter.Staging;
import dev.stretto.engine.function.Environment;
import dev.stretto.engine.instance.Engine;
import dev.stretto.engine.instance.Lease;
import dev.stretto.engine.sql.SqlPrinter;
import dev.stretto.exchange.Pages;
import dev.stretto.exchange.buffer.OutputBuffer;
import dev.stretto.exchange.page.Partitioner;
import dev.stretto.exchange.page.Summary;
import dev.stretto.model.plan.PlanNode.TableWrite;
import dev.stretto.model.table.WriteHandle;
import dev.stretto.model.table.Written;
import dev.stretto.model.task.TaskOutput;
import dev.stretto.model.task.TaskSpec;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.duckdb.DuckDBResultSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a task's fragment as one DuckDB statement, on the task's thread. */
final class FragmentRun {
  private static final Logger LOG = LoggerFactory.getLogger(FragmentRun.class);

  /** A batch of an undivided output becomes one page, and a hashed one is spread over many. */
  private static final int BATCH_ROWS = 8192;

  private static final int HASHED_BATCH_ROWS = 16384;

  private final Task task;
  private final TaskSpec spec;
  private final Facilities facilities;
  private final OutputBuffer output;
  private final List<Summary> summaries;
  private @Nullable Written written;

  FragmentRun(Task task, TaskSpec spec, Facilities facilities, OutputBuffer output) {
    this.task = task;
    this.spec = spec;
    this.facilities = facilities;
    this.output = output;
    summaries =
        spec.output().summaryKeys().stream()
            .map(key -> Summary.of(spec.fragment().outputs().indexOf(key), key.type()))
            .toList();
  }

  TaskOutput run() throws SQLException, IOException {
    try (Sources sources = new Sources(task)) {
      sources.open(spec, facilities.catalogs());
      String select =
          SqlPrinter.print(spec.fragment(), sources.selects(), spec.output(), Environment.of(spec));
      LOG.debug("Task {} runs {}", spec.attempt(), select);
      try {
        execute(sources, select);
      } catch (SQLException | IOException e) {
        task.checkNotStopped();
        sources.check(String.valueOf(e.getMessage()), facilities.engine());
        throw e;
      }
      task.checkNotStopped();
      sources.check(null, facilities.engine());
      sources.countScans(spec.fragment());
    }
    // Before the end is marked, for a reader that sees it may take and drop the pages.
    List<byte[]> inline = output.inline();
    output.finish();
    return new TaskOutput(
        output.bucketRows(),
        output.bucketBytes(),
        summaries.stream().map(Summary::domain).toList(),
        inline,
        written);
  }

  private void execute(Sources sources, String select) throws SQLException, IOException {
    Engine engine = facilities.engine();
    engine.admit(facilities.catalogs().folders());
    boolean wide = spec.room() == TaskSpec.Room.WIDE && spec.inputs().isEmpty();
    try (Lease lease = wide ? engine.connectWide() : engine.connect()) {
      task.interruptThrough(lease);
      boolean clean = false;
      try (Statement statement = lease.connection().createStatement()) {
        sources.register(lease.connection());
        if (spec.fragment() instanceof TableWrite write) {
          stage(statement, write.target(), select);
        } else {
          produce(statement, select);
        }
        clean = !sources.hasStreams();
      } finally {
        if (!clean) {
          lease.discardAfterUse();
        }
      }
    }
  }

  private void stage(Statement statement, WriteHandle target, String select) throws SQLException {
    Staging staging =
        facilities
            .catalogs()
            .connector(target.table().catalog())
            .writer()
            .stage(target, spec.attempt(), select);
    if (statement.execute(staging.statement())) {
      try (ResultSet count = statement.getResultSet()) {
        if (!count.next()) {
          throw new SQLException("The write did not report its rows");
        }
        written = staging.finish(count.getLong(1));
      }
    } else {
      written = staging.finish(statement.getLargeUpdateCount());
    }
  }

  private void produce(Statement statement, String select) throws SQLException, IOException {
    int batchRows = spec.output().hashKeys().isEmpty() ? BATCH_ROWS : HASHED_BATCH_ROWS;
    try (DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery(select);
        ArrowReader reader = (ArrowReader) rows.arrowExportStream(Pages.ALLOCATOR, batchRows)) {
      VectorSchemaRoot batch = reader.getVectorSchemaRoot();
      Partitioner partitioner =
          new Partitioner(batch.getSchema(), spec.output(), summaries, output::add);
      while (reader.loadNextBatch()) {
        task.checkNotStopped();
        partitioner.write(batch);
        // Only the last batch is short, and then the final update says it all.
        if (batch.getRowCount() == batchRows) {
          task.onMoreToCome();
        }
      }
      partitioner.flush();
    }
  }
}
