package dev.stretto.planner.statement;

import com.facebook.presto.sql.tree.CreateTableAsSelect;
import com.facebook.presto.sql.tree.Execute;
import com.facebook.presto.sql.tree.Explain;
import com.facebook.presto.sql.tree.Insert;
import com.facebook.presto.sql.tree.Query;
import com.facebook.presto.sql.tree.Statement;
import dev.stretto.catalog.Catalogs;
import dev.stretto.model.message.Dispatching.RuntimeSnapshot;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Output;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.session.Session;
import dev.stretto.model.type.Column;
import dev.stretto.planner.analysis.Analysis;
import dev.stretto.planner.analysis.Errors;
import dev.stretto.planner.analysis.Namespace;
import dev.stretto.planner.analysis.Parameters;
import dev.stretto.planner.analysis.RelationPlan;
import dev.stretto.planner.distribution.PhysicalPlanner;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.LogicalOptimizer;
import dev.stretto.planner.optimizer.Names;
import dev.stretto.planner.parser.StatementParser;
import dev.stretto.planner.system.CatalogMetadata;
import dev.stretto.planner.system.TableLookups;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Turns a statement's text into its answer or its plan. Blocks, and is safe on many threads. */
public final class StatementPlanner {
  private final Catalogs catalogs;
  private final Function<String, RuntimeSnapshot> runtime;

  /**
   * @param runtime gives the queries and nodes that a user may see
   */
  public StatementPlanner(Catalogs catalogs, Function<String, RuntimeSnapshot> runtime) {
    this.catalogs = catalogs;
    this.runtime = runtime;
  }

  /**
   * Returns {@link Answered} or {@link Planned}.
   *
   * @throws StrettoException if the statement is refused
   */
  public Planning plan(PlanStatement message) {
    return plan(message, new TableLookups(false));
  }

  public Planning plan(PlanStatement message, TableLookups lookups) {
    Session session = message.session();
    Request request =
        new Request(
            message,
            Namespace.of(session, catalogs),
            new CatalogMetadata(catalogs, lookups, () -> runtime.apply(session.user())),
            Parameters.none());
    Optional<StatementParser.Immediate> immediate = StatementParser.immediate(message.sql());
    return immediate.isPresent()
        ? new PreparedStatements(request)
            .execute(immediate.get().sql(), immediate.get().values(), this::plan)
        : plan(request, StatementParser.parse(message.sql()));
  }

  private Planning plan(Request request, Statement statement) {
    if (queryOf(statement).isPresent() || (statement instanceof Explain run && run.isAnalyze())) {
      request.metadata().lookups().allowGlances();
    }
    if (statement instanceof Query query) {
      Analysis analysis = request.analysis();
      RelationPlan rows = analysis.query(query);
      return Answers.ofLiterals(rows)
          .map(Planning.class::cast)
          .orElseGet(() -> planned(request, analysis, rows, false));
    } else if (statement instanceof Explain explain) {
      return new Explanations(explain, this::plan).of(request, explain.getStatement());
    } else if (statement instanceof Execute execute) {
      PreparedStatements prepared = new PreparedStatements(request);
      return prepared.execute(
          prepared.text(execute.getName()), execute.getParameters(), this::plan);
    }
    return Errors.within(
        statement,
        () ->
            new SessionStatements(request)
                .run(statement)
                .or(() -> new PreparedStatements(request).run(statement))
                .or(() -> new ShowStatements(request).run(statement))
                .map(Planning.class::cast)
                .or(() -> new Writes(request, catalogs).run(statement))
                .orElseThrow(
                    () -> Errors.notSupported(statement, title(statement) + " is not supported")));
  }

  static String title(Statement statement) {
    return statement
        .getClass()
        .getSimpleName()
        .replaceAll("(?<=.)(?=[A-Z])", " ")
        .toUpperCase(Locale.ROOT);
  }

  static Planned planned(Request request, Analysis analysis, RelationPlan rows, boolean analyze) {
    QueryPlan plan =
        PhysicalPlanner.plan(
            output(rows), analysis::table, request.session(), request.message().cluster());
    return new Planned(plan, rows.columns(), null, null, analyze);
  }

  /** The plan as it is before it is cut into stages. */
  static PlanNode optimized(RelationPlan rows, Estimator estimator) {
    PlanNode written = output(rows);
    return LogicalOptimizer.optimize(written, estimator, new Names(written));
  }

  private static Output output(RelationPlan rows) {
    return new Output(
        rows.plan(), rows.symbols(), rows.columns().stream().map(Column::name).toList());
  }

  /** The query that the statement runs, if it runs one. */
  static Optional<Query> queryOf(Statement statement) {
    if (statement instanceof Insert insert) {
      return Optional.of(insert.getQuery());
    } else if (statement instanceof CreateTableAsSelect create) {
      return Optional.of(create.getQuery());
    }
    return statement instanceof Query query ? Optional.of(query) : Optional.empty();
  }
}
