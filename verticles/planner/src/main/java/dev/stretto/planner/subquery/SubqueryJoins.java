package dev.stretto.planner.subquery;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.Project;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the subqueries of expressions into joins. */
public final class SubqueryJoins {
  /** The outer plan with more columns, and the subquery's value in terms of them. */
  public record Joined(PlanNode plan, Expr value) {}

  private record Counts(Symbol rows, Symbol values) {
    List<AggregateCall> calls(Symbol column) {
      return List.of(AggregateCall.of(rows, "count"), AggregateCall.of(values, "count", column));
    }

    Expr isEmpty() {
      return Forms.equal(rows, Forms.ZERO);
    }

    /** Whether a comparison that matched no row is NULL, and not false. */
    Expr isUnknown(Expr operand) {
      return Forms.or(Forms.isNull(operand), Forms.greater(rows, values));
    }
  }

  private final Names names;
  private final LateralJoins lateral;

  public SubqueryJoins(Names names) {
    this.names = names;
    this.lateral = new LateralJoins(names);
  }

  /** Keeps the outer rows for which the subquery is true or, if negated, false. */
  public PlanNode filter(PlanNode outer, Subquery subquery, boolean negated) {
    PlanNode plan = subquery.plan();
    if (subquery.form() == Subquery.Form.EXISTS && isCorrelated(outer, plan)) {
      return lateral.join(
          negated ? JoinKind.ANTI : JoinKind.SEMI, outer, existence(plan), Literal.TRUE);
    }
    if (subquery.form() != Subquery.Form.IN) {
      Joined joined = value(outer, subquery);
      return new Filter(joined.plan(), negated ? Forms.not(joined.value()) : joined.value());
    }
    Expr operand = subquery.operand();
    if (!negated) {
      return lateral.join(JoinKind.SEMI, outer, plan, isMember(operand, plan));
    }
    Reusable candidates = new Reusable(plan, names);
    PlanNode matched = candidates.use();
    PlanNode unmatched = lateral.join(JoinKind.ANTI, outer, matched, isMember(operand, matched));
    Counts counts = counts();
    return new Filter(
        count(unmatched, candidates.use(), counts),
        Forms.or(counts.isEmpty(), Forms.not(counts.isUnknown(operand))));
  }

  public Joined value(PlanNode outer, Subquery subquery) {
    return switch (subquery.form()) {
      case SCALAR -> scalar(outer, subquery.plan());
      case EXISTS -> exists(outer, existence(subquery.plan()));
      case IN -> in(outer, subquery);
      case ANY, ALL -> quantified(outer, subquery);
    };
  }

  private Joined scalar(PlanNode outer, PlanNode plan) {
    Symbol column = column(plan);
    if (Subplans.isOneRow(plan)) {
      return new Joined(lateral.inner(outer, plan), column);
    }
    Symbol value = names.like(column);
    if (Subplans.correlation(plan).isEmpty()) {
      return new Joined(
          aggregate(outer, plan, List.of(AggregateCall.of(value, Operators.SINGLE_VALUE, column))),
          value);
    }
    // Several rows are an error only in a group that some outer row asks for.
    Symbol rows = names.symbol("count", Type.BIGINT);
    Expr tooMany =
        Forms.fail(
            ErrorCode.SUBQUERY_MULTIPLE_ROWS,
            "Scalar sub-query has returned multiple rows",
            value.type());
    return new Joined(
        aggregate(
            outer,
            plan,
            List.of(AggregateCall.of(rows, "count"), AggregateCall.of(value, "arbitrary", column))),
        Forms.when(Forms.greater(rows, Forms.ONE), tooMany, value));
  }

  private Joined exists(PlanNode outer, PlanNode plan) {
    Symbol rows = names.symbol("count", Type.BIGINT);
    PlanNode enough = Subplans.correlation(plan).isEmpty() ? new Limit(plan, 0, 1) : plan;
    return new Joined(
        aggregate(outer, enough, List.of(AggregateCall.of(rows, "count"))),
        Forms.greater(rows, Forms.ZERO));
  }

  private Joined in(PlanNode outer, Subquery subquery) {
    Reusable candidates = new Reusable(subquery.plan(), names);
    PlanNode matches = candidates.use();
    Joined found = exists(outer, new Filter(matches, isMember(subquery.operand(), matches)));
    Counts counts = counts();
    return new Joined(
        count(found.plan(), candidates.use(), counts),
        threeValued(found.value(), subquery, counts));
  }

  /** The least and the greatest value decide a comparison with any or all of them. */
  private Joined quantified(PlanNode outer, Subquery subquery) {
    boolean all = subquery.form() == Subquery.Form.ALL;
    Symbol column = column(subquery.plan());
    Counts counts = counts();
    List<AggregateCall> calls = new ArrayList<>(counts.calls(column));
    List<Expr> witnesses = new ArrayList<>();
    List<Expr> bounds = new ArrayList<>();
    for (String extreme : extremes(subquery.operator(), all)) {
      Symbol bound = names.symbol(extreme, column.type());
      bounds.add(bound);
      calls.add(AggregateCall.of(bound, extreme, column));
      Expr test = Exprs.predicate(subquery.operator(), subquery.operand(), bound);
      witnesses.add(all ? Forms.not(test) : test);
    }
    if (bounds.size() == 2) {
      // To Presto nothing equals all of two different values, not even NULL.
      witnesses.add(Forms.not(Forms.equal(bounds.get(0), bounds.get(1))));
    }
    Expr witnessed = witnesses.stream().reduce(Forms::or).orElseThrow();
    PlanNode values = subquery.plan();
    if (column.type().isFloating()) {
      Symbol isNan = names.symbol("is_nan", Type.BOOLEAN);
      Symbol hasNan = names.like(isNan);
      values =
          Plans.extend(
              values, Map.of(isNan, Exprs.predicate("is_nan", Exprs.cast(column, Type.DOUBLE))));
      calls.add(AggregateCall.of(hasNan, "bool_or", isNan));
      witnessed =
          inAnyOrder(witnessed, hasNan, all || subquery.operator().equals(Operators.NOT_EQUAL));
    }
    Expr found = threeValued(witnessed, subquery, counts);
    return new Joined(aggregate(outer, values, calls), all ? Forms.not(found) : found);
  }

  /** Presto takes a NaN as the bound only if it comes first, so it may have two answers. */
  private static Expr inAnyOrder(Expr witnessed, Symbol hasNan, boolean nanIsWitness) {
    return Forms.when(
        Forms.and(hasNan, nanIsWitness ? Forms.not(witnessed) : witnessed),
        Forms.fail(
            ErrorCode.NOT_SUPPORTED,
            "A NaN among the values of ANY or ALL would decide the result; filter it out with is_nan",
            Type.BOOLEAN),
        witnessed);
  }

  private static List<String> extremes(String operator, boolean all) {
    return switch (operator) {
      case Operators.LESS, Operators.LESS_OR_EQUAL -> List.of(all ? "min" : "max");
      case Operators.GREATER, Operators.GREATER_OR_EQUAL -> List.of(all ? "max" : "min");
      default -> List.of("min", "max");
    };
  }

  /** Presto looks the operand up in a set, where NaN and nested NULLs match themselves. */
  private static Expr isMember(Expr operand, PlanNode candidates) {
    Symbol candidate = column(candidates);
    if (!operand.type().isFloating() && operand.type().fields().isEmpty()) {
      return Forms.equal(operand, candidate);
    }
    return Forms.and(
        Forms.not(Forms.isNull(candidate)), Forms.alike(identity(operand), identity(candidate)));
  }

  /** In that set the two zeros differ. */
  private static Expr identity(Expr value) {
    return value.type().isFloating() ? Forms.bits(value) : value;
  }

  private static Expr threeValued(Expr found, Subquery subquery, Counts counts) {
    return Forms.when(
        found,
        Literal.TRUE,
        counts.isEmpty(),
        Literal.FALSE,
        counts.isUnknown(subquery.operand()),
        Forms.nullOf(Type.BOOLEAN),
        Literal.FALSE);
  }

  private Counts counts() {
    return new Counts(names.symbol("count", Type.BIGINT), names.symbol("count", Type.BIGINT));
  }

  private PlanNode count(PlanNode outer, PlanNode plan, Counts counts) {
    return aggregate(outer, plan, counts.calls(column(plan)));
  }

  private PlanNode aggregate(PlanNode outer, PlanNode plan, List<AggregateCall> calls) {
    return lateral.inner(outer, new Aggregate(plan, List.of(), calls));
  }

  /** The plan without the top operators that cannot change whether it has a row. */
  private static PlanNode existence(PlanNode plan) {
    boolean irrelevant =
        plan instanceof Project
            || plan instanceof Sort
            || (plan instanceof Aggregate aggregate && !aggregate.keys().isEmpty())
            || (plan instanceof Limit limit && limit.offset() == 0 && limit.count() > 0);
    return irrelevant ? existence(plan.inputs().get(0)) : plan;
  }

  private static boolean isCorrelated(PlanNode outer, PlanNode plan) {
    return Subplans.reads(plan, Set.copyOf(outer.outputs()));
  }

  private static Symbol column(PlanNode plan) {
    return plan.outputs().get(0);
  }
}
