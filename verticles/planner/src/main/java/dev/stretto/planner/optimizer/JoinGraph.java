package dev.stretto.planner.optimizer;

import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.planner.optimizer.JoinRegion.Relation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * The relations of a region, what links them, and the rows of any set of them joined. A set is a
 * bit mask.
 */
final class JoinGraph {
  /** An expression over one relation. */
  private record Term(Expr expr, long relation, ColumnEstimate estimate) {}

  /** Terms that are all equal, each of another relation, the largest table's first. */
  private record KeyClass(List<Term> terms, long relations) {
    boolean links(long left, long right) {
      return (relations & left) != 0 && (relations & right) != 0;
    }
  }

  /**
   * A condition that is not in a key class. It is tested at the first join that has its relations.
   */
  private record Test(Expr expr, long relations, double selectivity, boolean hashable) {
    boolean isDueAt(long left, long right) {
      return covers(left | right, relations) && !isDoneIn(left) && !isDoneIn(right);
    }

    private boolean isDoneIn(long set) {
      return covers(set, relations) && Long.bitCount(set) > 1;
    }
  }

  /** How two sets of relations can be joined. */
  enum Link {
    KEYS,
    TESTS,
    NONE,
    FORBIDDEN
  }

  private final List<Relation> relations;
  private final List<RelationEstimate> estimates;
  private final Map<Symbol, Long> owners = new HashMap<>();
  private final List<KeyClass> classes = new ArrayList<>();
  private final List<Test> tests = new ArrayList<>();
  private final long[] required;
  private final double[] factors;
  private final double[] widths;

  /** For each relation, the partners that thin it out, and the rows of just the two joined. */
  private final List<Map<Long, Double>> pairRows = new ArrayList<>();

  private long attached;
  private long attachedByKey;

  /**
   * @param equal classes of expressions over one inner relation each
   * @param others the remaining conditions
   */
  JoinGraph(
      List<Relation> unsorted, List<Set<Expr>> equal, List<Expr> others, Estimator estimator) {
    relations =
        unsorted.stream()
            .sorted(
                Comparator.comparingDouble(
                        (Relation relation) -> tableRows(estimator.of(relation.plan())))
                    .reversed())
            .toList();
    estimates = relations.stream().map(relation -> estimator.of(relation.plan())).toList();
    required = new long[size()];
    factors = new double[size()];
    widths = new double[size()];
    Map<Symbol, ColumnEstimate> columns = new HashMap<>();
    for (int i = 0; i < size(); i++) {
      for (Symbol symbol : relations.get(i).plan().outputs()) {
        owners.put(symbol, 1L << i);
        columns.put(symbol, estimates.get(i).column(symbol));
      }
    }
    RelationEstimate all = new RelationEstimate(RelationEstimate.MAX_ROWS, columns);
    equal.forEach(this::addClass);
    others.forEach(
        test ->
            tests.add(
                new Test(
                    test,
                    relationsOf(test),
                    Selectivity.of(test, all),
                    Equality.in(test).isPresent())));
    IntStream.range(0, size()).forEach(i -> measure(i, all));
    pairRows.addAll(IntStream.range(0, size()).mapToObj(i -> thinningPartners(1L << i)).toList());
  }

  private Map<Long, Double> thinningPartners(long relation) {
    Map<Long, Double> partners = new HashMap<>();
    for (int i = 0; i < size(); i++) {
      long partner = 1L << i;
      if (partner != relation
          && classes.stream().anyMatch(keys -> keys.links(relation, partner))
          && rows(relation | partner) < rows(relation)) {
        partners.put(partner, rows(relation | partner));
      }
    }
    return partners;
  }

  private static double tableRows(RelationEstimate estimate) {
    return estimate.columns().values().stream()
        .map(ColumnEstimate::origin)
        .filter(Objects::nonNull)
        .mapToDouble(ColumnEstimate.Origin::rows)
        .max()
        .orElse(estimate.rows());
  }

  private void addClass(Set<Expr> members) {
    Map<Long, Term> terms = new TreeMap<>();
    for (Expr member : members) {
      long relation = relationsOf(member);
      terms.putIfAbsent(
          relation, new Term(member, relation, estimates.get(index(relation)).column(member)));
    }
    classes.add(
        new KeyClass(
            List.copyOf(terms.values()), terms.keySet().stream().reduce(0L, (a, b) -> a | b)));
  }

  /** Finds by what factor joining the relation multiplies rows, before key classes and tests. */
  private void measure(int i, RelationEstimate all) {
    Relation relation = relations.get(i);
    RelationEstimate own = estimates.get(i);
    boolean carried = relation.kind() == JoinKind.INNER || relation.kind() == JoinKind.LEFT;
    widths[i] = carried ? own.bytes(relation.plan().outputs()) / own.rows() : 0;
    factors[i] = own.rows();
    if (relation.kind() != JoinKind.INNER) {
      attached |= 1L << i;
      required[i] = relationsOf(Exprs.and(relation.conditions())) & ~(1L << i);
      Map<Symbol, ColumnEstimate> others = new HashMap<>(all.columns());
      others.keySet().removeAll(own.columns().keySet());
      RelationEstimate left = new RelationEstimate(1e15, others);
      factors[i] =
          Estimator.join(relation.kind(), left, own, relation.conditions()).rows() / left.rows();
      if (relation.conditions().stream()
          .anyMatch(
              condition ->
                  Equality.between(condition, others.keySet(), own.columns().keySet())
                      .isPresent())) {
        attachedByKey |= 1L << i;
      }
    }
  }

  private long relationsOf(Expr expr) {
    return Exprs.symbols(expr).stream()
        .mapToLong(symbol -> owners.getOrDefault(symbol, 0L))
        .reduce(0, (a, b) -> a | b);
  }

  private static boolean covers(long set, long subset) {
    return (subset & ~set) == 0;
  }

  private static int index(long single) {
    return Long.numberOfTrailingZeros(single);
  }

  int size() {
    return relations.size();
  }

  Relation relation(long single) {
    return relations.get(index(single));
  }

  /** Whether the set is one relation that a left, semi or anti join attaches to others. */
  boolean isAttachment(long set) {
    return Long.bitCount(set) == 1 && (set & attached) != 0;
  }

  /** An attachment may only stand on the right. */
  Link link(long left, long right) {
    if (isAttachment(left) || (isAttachment(right) && !covers(left, required[index(right)]))) {
      return Link.FORBIDDEN;
    }
    if (isAttachment(right)) {
      return (right & attachedByKey) != 0 ? Link.KEYS : Link.TESTS;
    }
    for (KeyClass keys : classes) {
      if (keys.links(left, right)) {
        return Link.KEYS;
      }
    }
    Link link = Link.NONE;
    for (Test test : tests) {
      if (test.isDueAt(left, right)) {
        link = test.hashable() || link == Link.KEYS ? Link.KEYS : Link.TESTS;
      }
    }
    return link;
  }

  /** The conditions that joining the two sets brings into reach, other than an attachment's own. */
  List<Expr> conditions(long left, long right) {
    List<Expr> conditions = new ArrayList<>();
    List<KeyClass> crossing = classes.stream().filter(keys -> keys.links(left, right)).toList();
    for (KeyClass keys : crossing) {
      conditions.add(
          new Equality(
                  representative(keys, left, crossing),
                  representative(keys, right, crossing),
                  false)
              .toExpr());
    }
    tests.stream()
        .filter(test -> test.isDueAt(left, right))
        .forEach(test -> conditions.add(test.expr()));
    return conditions;
  }

  /**
   * The term that stands for a class on one side: where it can, from the relation that has the
   * other keys too.
   */
  private static Expr representative(KeyClass keys, long set, List<KeyClass> crossing) {
    return keys.terms().stream()
        .filter(term -> (term.relation() & set) != 0)
        .max(
            Comparator.comparingLong(
                term ->
                    crossing.stream()
                        .filter(other -> covers(other.relations(), term.relation()))
                        .count()))
        .orElseThrow()
        .expr();
  }

  double width(long set) {
    if (isAttachment(set)) {
      RelationEstimate own = estimates.get(index(set));
      return own.bytes(relation(set).plan().outputs()) / own.rows();
    }
    double width = 0;
    for (long rest = set; rest != 0; rest &= rest - 1) {
      width += widths[index(rest)];
    }
    return width;
  }

  /** The same whatever the order of joining, so that orders can be compared. */
  double rows(long set) {
    if (Long.bitCount(set) == 1) {
      return estimates.get(index(set)).rows();
    }
    double rows = 1;
    ColumnEstimate[] joined = new ColumnEstimate[classes.size()];
    for (long rest = set; rest != 0; rest &= rest - 1) {
      rows *= factors[index(rest)] / joinKeysOf(Long.lowestOneBit(rest), set, joined);
    }
    for (Test test : tests) {
      rows *= covers(set, test.relations()) ? test.selectivity() : 1;
    }
    return Math.max(1, Math.min(rows, RelationEstimate.MAX_ROWS));
  }

  /** Joins the relation's terms to each class's values so far, and gives the divisor. */
  private double joinKeysOf(long relation, long set, ColumnEstimate[] joined) {
    JoinKeys keys = new JoinKeys();
    for (int i = 0; i < joined.length; i++) {
      for (Term term : classes.get(i).terms()) {
        if (term.relation() != relation) {
          continue;
        }
        ColumnEstimate values = valuesLeft(term, set & ~classes.get(i).relations());
        if (joined[i] != null) {
          keys.add(joined[i], values);
        }
        joined[i] = joined[i] == null ? values : joined[i].matched(values);
      }
    }
    return keys.divisor();
  }

  /** The term's values once joins on other keys have thinned its relation, as filters would. */
  private ColumnEstimate valuesLeft(Term term, long partners) {
    if (partners == 0 || pairRows.isEmpty()) {
      return term.estimate();
    }
    double all = rows(term.relation());
    double left = all;
    for (Map.Entry<Long, Double> pair : pairRows.get(index(term.relation())).entrySet()) {
      left = covers(partners, pair.getKey()) ? Math.min(left, pair.getValue()) : left;
    }
    return term.estimate().sampled(all, left / all);
  }
}
