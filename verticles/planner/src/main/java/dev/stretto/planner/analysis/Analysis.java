package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Node;
import com.facebook.presto.sql.tree.QualifiedName;
import com.facebook.presto.sql.tree.Query;
import dev.stretto.catalog.Table;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.session.Session;
import dev.stretto.model.table.TableHandle;
import dev.stretto.model.type.Column;
import dev.stretto.model.type.Type;
import dev.stretto.planner.optimizer.Simplifier;
import dev.stretto.planner.subquery.Names;
import dev.stretto.planner.subquery.SharedSubplans;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Resolves the names and types of one statement's queries, and holds what their parts share. */
public final class Analysis {
  /** How deep expressions, joins, subqueries and views may nest, all counted together. */
  public static final int MOST_LEVELS = 400;

  private final Names names = new Names();
  private final Session session;
  private final Namespace namespace;
  private final Metadata metadata;
  private final Parameters parameters;
  private final Map<TableHandle, Table> tables = new HashMap<>();
  private final Map<TableName, Optional<Table>> lookedUp = new HashMap<>();
  private final Map<Symbol, Deferred> deferred = new HashMap<>();
  private final Map<Column, Symbol> lambdaParameters = new HashMap<>();
  private final Set<TableName> openViews = new HashSet<>();
  private int level;

  public Analysis(Session session, Namespace namespace, Metadata metadata, Parameters parameters) {
    this.session = session;
    this.namespace = namespace;
    this.metadata = metadata;
    this.parameters = parameters;
  }

  /** The query's plan, which has no subquery left, and is sorted if the query says so. */
  public RelationPlan query(Query query) {
    RelationPlan planned = new QueryPlanner(this).query(query, Scope.root(namespace), true);
    return new RelationPlan(SharedSubplans.inlineSingleUses(planned.plan()), planned.fields());
  }

  /** The columns of a view that is about to be stored, which must not read itself. */
  public RelationPlan definition(TableName view, Query query) {
    openViews.add(view);
    return query(query);
  }

  public RelationPlan view(TableName name) {
    return new TablePlanner(this)
        .table(
            new com.facebook.presto.sql.tree.Table(
                QualifiedName.of(name.catalog(), name.schema(), name.name())),
            Scope.root(namespace),
            Optional.empty());
  }

  /** An expression that reads no table. */
  public Expr constant(Expression expression) {
    return new ExpressionAnalyzer(this, Scope.root(namespace), Clause.CONSTANT).analyze(expression);
  }

  /** The value of an expression that planning itself needs. */
  public Literal value(Expression expression) {
    if (Exprs.rewrite(constant(expression), Analysis::fold) instanceof Literal literal) {
      return literal;
    }
    throw Errors.notSupported(
        expression,
        "Only literals, their comparisons, +, -, *, || and exact casts are supported here");
  }

  private static Expr fold(Expr expr) {
    if (expr instanceof Call call
        && call.function().equals("concat")
        && call.type().is(Type.Kind.VARCHAR)) {
      List<String> texts =
          call.arguments().stream()
              .map(part -> part instanceof Literal literal ? literal.text() : null)
              .toList();
      return texts.contains(null) ? expr : new Literal(call.type(), String.join("", texts));
    }
    return Simplifier.simplify(expr);
  }

  /** A table that this statement has resolved. */
  public Table table(TableHandle handle) {
    return Objects.requireNonNull(tables.get(handle));
  }

  /** Looks each name up once, so that all its uses see the same files. */
  Optional<Table> table(TableName name) {
    Optional<Table> table = lookedUp.computeIfAbsent(name, metadata::table);
    table.ifPresent(found -> tables.put(found.handle(), found));
    return table;
  }

  public Names names() {
    return names;
  }

  Session session() {
    return session;
  }

  Metadata metadata() {
    return metadata;
  }

  Parameters parameters() {
    return parameters;
  }

  Set<TableName> openViews() {
    return openViews;
  }

  /** The parts of expressions that no operator computes yet, by the symbols that stand for them. */
  Map<Symbol, Deferred> deferred() {
    return deferred;
  }

  Symbol defer(String hint, Type type, Deferred part) {
    Symbol symbol = names.symbol(hint, type);
    deferred.put(symbol, part);
    return symbol;
  }

  /** Lambdas that are written alike come out equal, which GROUP BY and DISTINCT rely on. */
  Symbol lambdaParameter(String name, int depth, Type type) {
    return lambdaParameters.computeIfAbsent(
        new Column(depth + name, type), key -> names.symbol(name, type));
  }

  <T> T nested(Node node, Supplier<T> work) {
    Cancellation.check();
    if (++level > MOST_LEVELS) {
      throw Errors.at(
          node,
          ErrorCode.QUERY_TEXT_TOO_LARGE,
          "Expressions, joins and subqueries are nested more than " + MOST_LEVELS + " deep");
    }
    try {
      return Errors.within(node, work);
    } finally {
      level--;
    }
  }
}
