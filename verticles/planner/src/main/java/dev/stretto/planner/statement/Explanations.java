package dev.stretto.planner.statement;

import com.facebook.presto.sql.SqlFormatter;
import com.facebook.presto.sql.tree.Execute;
import com.facebook.presto.sql.tree.Explain;
import com.facebook.presto.sql.tree.ExplainFormat;
import com.facebook.presto.sql.tree.ExplainOption;
import com.facebook.presto.sql.tree.ExplainType;
import com.facebook.presto.sql.tree.Query;
import com.facebook.presto.sql.tree.Statement;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.system.RowSet;
import java.util.Optional;
import java.util.function.BiFunction;

/** One EXPLAIN statement. */
final class Explanations {
  private static final String COLUMN = "Query Plan";

  private final Explain explain;
  private final BiFunction<Request, Statement, Planning> planner;
  private final ExplainType.Type type;
  private final PlanFormat format;

  Explanations(Explain explain, BiFunction<Request, Statement, Planning> planner) {
    this.explain = explain;
    this.planner = planner;
    this.type =
        option(ExplainType.class).map(ExplainType::getType).orElse(ExplainType.Type.LOGICAL);
    this.format =
        option(ExplainFormat.class)
            .map(chosen -> PlanFormat.valueOf(chosen.getType().name()))
            .orElse(PlanFormat.TEXT);
  }

  private <T extends ExplainOption> Optional<T> option(Class<T> kind) {
    return explain.getOptions().stream().filter(kind::isInstance).map(kind::cast).findFirst();
  }

  Planning of(Request request, Statement statement) {
    if (statement instanceof Execute execute) {
      PreparedStatements prepared = new PreparedStatements(request);
      return prepared.execute(prepared.text(execute.getName()), execute.getParameters(), this::of);
    }
    if (type == ExplainType.Type.IO) {
      throw Errors.notSupported(explain, "EXPLAIN (TYPE IO) is not supported");
    }
    if (explain.isAnalyze()) {
      return measured(request, statement);
    }
    Analysis analysis = request.analysis();
    Optional<RelationPlan> rows = StatementPlanner.queryOf(statement).map(analysis::query);
    if (rows.isEmpty()) {
      // These only read, so running one is the way to check it.
      new ShowStatements(request).run(statement);
    }
    if (type == ExplainType.Type.VALIDATE) {
      return Answers.rows(new RowSet("result:boolean").add(true));
    }
    return Answers.text(
        COLUMN,
        rows.map(query -> plan(request, analysis, query))
            .orElseGet(() -> SqlFormatter.formatSql(statement, Optional.empty())));
  }

  private String plan(Request request, Analysis analysis, RelationPlan rows) {
    if (type == ExplainType.Type.DISTRIBUTED) {
      return format.of(StatementPlanner.planned(request, analysis, rows, false).plan());
    }
    Estimator estimator = new Estimator(analysis::table);
    return format.of(StatementPlanner.optimized(rows, estimator), estimator::size);
  }

  private Planning measured(Request request, Statement statement) {
    if (format != PlanFormat.TEXT) {
      throw Errors.notSupported(explain, "EXPLAIN ANALYZE supports only FORMAT TEXT");
    }
    if (statement instanceof Query query) {
      Analysis analysis = request.analysis();
      return StatementPlanner.planned(request, analysis, analysis.query(query), true);
    }
    if (StatementPlanner.queryOf(statement).isEmpty()) {
      throw Errors.notSupported(
          statement,
          "EXPLAIN ANALYZE of " + StatementPlanner.title(statement) + " is not supported");
    }
    Planning write = planner.apply(request, statement);
    return write instanceof Planned run
        ? new Planned(run.plan(), run.columns(), run.updateType(), run.write(), true)
        : write;
  }
}
