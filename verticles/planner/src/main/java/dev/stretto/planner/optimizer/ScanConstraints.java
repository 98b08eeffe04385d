package dev.stretto.planner.optimizer;

import dev.stretto.catalog.DomainAlgebra;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.table.Domain;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Tells each scan which values its filter can pass, so that its connector skips splits. */
final class ScanConstraints {
  private ScanConstraints() {}

  static PlanNode apply(PlanNode node) {
    if (node instanceof Filter filter && filter.input() instanceof Scan scan) {
      Map<Symbol, String> columns = Plans.pair(scan.outputs(), scan.columns());
      Map<String, Domain> constraint = new TreeMap<>(scan.constraint());
      domains(filter.predicate())
          .forEach(
              (symbol, domain) ->
                  constraint.merge(
                      Objects.requireNonNull(columns.get(symbol)),
                      domain,
                      DomainAlgebra::intersect));
      return filter.withInput(scan.withConstraint(constraint));
    }
    return Plans.rewriteInputs(node, ScanConstraints::apply);
  }

  private static Map<Symbol, Domain> domains(Expr predicate) {
    Map<Symbol, Domain> domains = new HashMap<>();
    if (!(predicate instanceof Call call) || call.arguments().isEmpty()) {
      return domains;
    }
    List<Expr> rest = call.arguments().subList(1, call.arguments().size());
    if (call.function().equals(Operators.AND)) {
      call.arguments()
          .forEach(
              part ->
                  domains(part)
                      .forEach(
                          (symbol, domain) ->
                              domains.merge(symbol, domain, DomainAlgebra::intersect)));
    } else if (call.function().equals(Operators.OR)) {
      domains.putAll(domains(call.arguments().get(0)));
      for (Expr part : rest) {
        Map<Symbol, Domain> other = domains(part);
        domains.keySet().retainAll(other.keySet());
        domains.replaceAll(
            (symbol, domain) ->
                DomainAlgebra.union(domain, other.getOrDefault(symbol, DomainAlgebra.ANY)));
      }
    } else if (call.arguments().get(0) instanceof Symbol symbol
        && rest.stream()
            .allMatch(
                other ->
                    other instanceof Literal literal
                        && literal.type().is(symbol.type().kind())
                        && DomainAlgebra.isOrdered(literal))) {
      domain(call.function(), rest.stream().map(Literal.class::cast).toList())
          .ifPresent(domain -> domains.put(symbol, domain));
    }
    return domains;
  }

  private static Optional<Domain> domain(String test, List<Literal> operands) {
    return Optional.ofNullable(
        switch (test) {
          case Operators.EQUAL, Operators.IN -> DomainAlgebra.of(operands);
          case Operators.LESS ->
              new Domain(null, Folding.neighbour(operands.get(0), -1), null, false);
          case Operators.LESS_OR_EQUAL -> new Domain(null, operands.get(0), null, false);
          case Operators.GREATER ->
              new Domain(Folding.neighbour(operands.get(0), 1), null, null, false);
          case Operators.GREATER_OR_EQUAL -> new Domain(operands.get(0), null, null, false);
          case Operators.IS_NULL -> new Domain(null, null, List.of(), true);
          default -> null;
        });
  }
}
