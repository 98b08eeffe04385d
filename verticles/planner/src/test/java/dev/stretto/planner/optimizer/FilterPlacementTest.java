package dev.stretto.planner.optimizer;

import static dev.stretto.planner.optimizer.TestPlans.optimized;
import static dev.stretto.planner.optimizer.TestPlans.tables;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Filter;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Shared;
import dev.stretto.model.plan.PlanText;
import dev.stretto.model.table.Domain;
import dev.stretto.model.type.Type;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterPlacementTest {
  private static Map<String, Domain> constraint(PlanNode plan, String table) {
    return plan.find(Scan.class).stream()
        .filter(scan -> scan.table().name().equals(table))
        .findFirst()
        .orElseThrow()
        .constraint();
  }

  @Test
  void foldsDateArithmeticIntoAScanConstraint() {
    PlanNode plan =
        optimized(
            "SELECT orderkey FROM orders WHERE orderdate >= DATE '1996-01-31' + INTERVAL '1' MONTH AND orderdate < CAST('1997-01-01' AS date)");
    assertThat(constraint(plan, "orders"))
        .containsEntry(
            "orderdate",
            new Domain(
                new Literal(Type.DATE, "1996-02-29"),
                new Literal(Type.DATE, "1996-12-31"),
                null,
                false));
  }

  @Test
  void unwrapsACastOnlyWhereTheLiteralFits() {
    assertThat(
            constraint(optimized("SELECT 1 FROM part WHERE 5.0 = size"), "part")
                .get("size")
                .values())
        .containsExactly(new Literal(Type.INTEGER, "5"));
    assertThat(constraint(optimized("SELECT 1 FROM part WHERE size = 5.5"), "part")).isEmpty();
  }

  @Test
  void leavesOverflowToTheEngine() {
    assertThat(PlanText.of(optimized("SELECT 2147483647 + 1 FROM region")))
        .contains("2147483647 + 1");
  }

  @Test
  void carriesATestAcrossJoinKeys() {
    PlanNode plan =
        optimized(
            "SELECT 1 FROM part p, lineitem l, partsupp s WHERE p.partkey = l.partkey AND l.partkey = s.partkey AND p.partkey < 9");
    assertThat(plan.find(Scan.class)).allMatch(scan -> scan.constraint().containsKey("partkey"));
  }

  @Test
  void neverFiltersAPreservedSideByItsJoinCondition() {
    PlanNode plan =
        optimized(
            "SELECT o.orderkey FROM customer c LEFT JOIN orders o ON c.custkey = o.custkey AND c.custkey < 9");
    assertThat(constraint(plan, "customer")).isEmpty();
    assertThat(constraint(plan, "orders")).containsKey("custkey");
  }

  @Test
  void findsKeysAndSingleTableFiltersInADisjunction() {
    PlanNode plan =
        optimized(
            """
        SELECT 1 FROM lineitem l, part p
        WHERE (l.partkey = p.partkey AND p.size = 1 AND l.linenumber = 2) OR (l.partkey = p.partkey AND p.size = 3 AND l.linenumber = 4)""");
    assertThat(plan.find(Join.class).get(0).keys()).hasSize(1);
    assertThat(constraint(plan, "part").get("size").values()).hasSize(2);
    assertThat(constraint(plan, "lineitem").get("linenumber").values()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "n.name = 'PERU'|INNER",
        "coalesce(n.name, 'PERU') = 'PERU'|LEFT",
        "n.nationkey IS NULL|ANTI",
        "n.name IS NULL|LEFT"
      })
  void narrowsAnOuterJoinByTheFilterAbove(String filter, JoinKind kind) {
    PlanNode plan =
        optimized(
            "SELECT c.name FROM customer c LEFT JOIN nation n ON c.nationkey = n.nationkey WHERE "
                + filter);
    assertThat(plan.find(Join.class)).extracting(Join::kind).containsExactly(kind);
  }

  @Test
  void keepsARandomFilterAboveItsJoin() {
    PlanNode plan =
        optimized(
            "SELECT 1 FROM customer c JOIN nation n ON c.nationkey = n.nationkey WHERE n.regionkey < random(5)");
    assertThat(plan.find(Filter.class))
        .singleElement()
        .satisfies(filter -> assertThat(tables(filter)).hasSize(2));
  }

  @Test
  void readsNothingUnderAFalseFilter() {
    assertThat(tables(optimized("SELECT count(*) FROM orders, lineitem WHERE 1 = 0"))).isEmpty();
  }

  @Test
  void computesOnlyWhatTheUsesOfASharedSubplanRead() {
    PlanNode plan =
        optimized(
            """
        WITH w AS (SELECT custkey, orderstatus, count(*) n, max(comment) m FROM orders GROUP BY 1, 2)
        SELECT a.n - b.n FROM w a JOIN w b ON a.custkey = b.custkey WHERE a.orderstatus = 'F' AND b.orderstatus = 'O'""");
    assertThat(plan.find(Shared.class)).hasSize(2);
    assertThat(plan.find(Scan.class))
        .singleElement()
        .satisfies(
            scan -> {
              assertThat(scan.columns()).containsExactly("custkey", "orderstatus");
              assertThat(scan.constraint().get("orderstatus").values()).hasSize(2);
            });
  }
}
