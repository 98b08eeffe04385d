package dev.stretto.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.stretto.engine.function.Environment;
import dev.stretto.engine.function.FunctionTable;
import dev.stretto.engine.instance.Engine;
import dev.stretto.engine.type.Zoned;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.AggregateCall;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.Stage.OutputLayout;
import dev.stretto.model.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlPrinterTest {
  private static final Symbol A = new Symbol("a", Type.BIGINT);
  private static final Symbol B = new Symbol("b", Type.BIGINT);
  private static final Map<SourceId, String> SOURCES =
      Map.of(
          new SourceId(0),
          "VALUES (1::BIGINT), (2), (2), (3), (NULL)",
          new SourceId(1),
          "VALUES (2::BIGINT), (3), (4), (NULL)");

  private static Engine engine;

  @BeforeAll
  static void open(@TempDir Path folder) {
    engine = new Engine(64 << 20, folder);
  }

  @AfterAll
  static void close() {
    engine.close();
  }

  @Test
  void everyJoinKindHashesWhateverItsResidualReads() throws SQLException {
    Expr four = new Literal(Type.BIGINT, "4");
    Expr three = new Literal(Type.BIGINT, "3");
    // Of the equal pairs, each of these keeps just (3, 3).
    List<Expr> residuals =
        List.of(
            FunctionTable.call(Operators.EQUAL, A, three),
            FunctionTable.call(Operators.EQUAL, B, three),
            FunctionTable.call(Operators.GREATER, FunctionTable.call(Operators.ADD, A, B), four));
    Map<JoinKind, String> expected =
        Map.of(
            JoinKind.INNER, "3|3",
            JoinKind.LEFT, "1|null 2|null 2|null 3|3 null|null",
            JoinKind.RIGHT, "3|3 null|2 null|4 null|null",
            JoinKind.FULL, "1|null 2|null 2|null 3|3 null|2 null|4 null|null null|null",
            JoinKind.SEMI, "3",
            JoinKind.ANTI, "1 2 2 null",
            JoinKind.RIGHT_SEMI, "3",
            JoinKind.RIGHT_ANTI, "2 4 null");
    for (JoinKind kind : JoinKind.values()) {
      for (Expr residual : residuals) {
        String sql = print(join(kind, false, residual), OutputLayout.UNDIVIDED);
        assertThat(String.join(" ", rows(sql))).as(sql).isEqualTo(expected.get(kind));
        assertThat(rows("EXPLAIN " + sql).get(0))
            .as(sql)
            .contains("HASH_JOIN")
            .doesNotContain("NL_JOIN", "NESTED_LOOP");
      }
    }
  }

  @Test
  void nullSafeKeysMatchNull() throws SQLException {
    assertThat(rows(print(join(JoinKind.RIGHT_SEMI, true, Literal.TRUE), OutputLayout.UNDIVIDED)))
        .containsExactly("2", "3", "null");
  }

  @Test
  void rowsWithoutColumnsAreStillCounted() throws SQLException {
    PlanNode none = new PlanNode.Project(source(0, A), List.of(), List.of());
    PlanNode counted =
        new PlanNode.Aggregate(none, List.of(), List.of(AggregateCall.of(B, "count")));
    assertThat(rows(print(counted, OutputLayout.UNDIVIDED))).containsExactly("5");
    assertThat(
            rows(
                print(new PlanNode.Project(counted, List.of(), List.of()), OutputLayout.UNDIVIDED)))
        .hasSize(1);
  }

  @Test
  void oneInstantHasOneBucketInAnyZone() throws SQLException {
    Symbol time = new Symbol("t", Type.TIMESTAMP_WITH_TIME_ZONE);
    List<List<Expr>> values =
        Stream.of(
                "2020-01-01 09:00:00.000 Asia/Tokyo",
                "2020-01-01 00:00:00.000 UTC",
                "2019-12-31 16:00:00.000 -08:00")
            .map(text -> List.<Expr>of(new Literal(time.type(), text)))
            .toList();
    String sql =
        print(
            new PlanNode.Values(List.of(time), values),
            new OutputLayout(List.of(time), 1024, List.of()));
    assertThat(
            rows(
                "SELECT count(DISTINCT bucket), count(DISTINCT "
                    + Zoned.key("t")
                    + ") FROM ("
                    + sql
                    + ") v(t, bucket)"))
        .containsExactly("1|3");
  }

  @Test
  void textStaysText() throws SQLException {
    String text = "'); DROP \"x\" -- $0 #v @f( \0 \\";
    Symbol output = new Symbol("s", Type.VARCHAR);
    Expr value =
        FunctionTable.call(
            "greatest", new Literal(Type.VARCHAR, text.repeat(20)), new Literal(Type.VARCHAR, ""));
    assertThat(
            rows(
                print(
                    new PlanNode.Values(List.of(output), List.of(List.of(value))),
                    OutputLayout.UNDIVIDED)))
        .containsExactly(text.repeat(20));
  }

  @Test
  void aRaisedErrorArrivesAsPrestos() {
    Expr quotient =
        FunctionTable.call(Operators.DIVIDE, A, FunctionTable.call(Operators.SUBTRACT, A, A));
    String sql =
        print(
            new PlanNode.Project(source(0, A), List.of(B), List.of(quotient)),
            OutputLayout.UNDIVIDED);
    assertThat(EngineErrors.translate(catchThrowable(() -> rows(sql))))
        .isEqualTo(Failure.of(ErrorCode.DIVISION_BY_ZERO, "Division by zero"));
  }

  private static PlanNode join(JoinKind kind, boolean nullSafe, Expr residual) {
    return new PlanNode.Join(
        kind, source(0, A), source(1, B), List.of(new PlanNode.JoinKey(A, B, nullSafe)), residual);
  }

  private static PlanNode source(int id, Symbol column) {
    return new PlanNode.RemoteSource(
        new SourceId(id), new StageId(id), List.of(column), false, List.of());
  }

  private static String print(PlanNode plan, OutputLayout layout) {
    return SqlPrinter.print(plan, SOURCES, layout, new Environment(ZoneOffset.UTC, 0));
  }

  private static List<String> rows(String sql) throws SQLException {
    return engine.query(
        sql,
        result -> {
          List<String> rows = new ArrayList<>();
          while (result.next()) {
            List<String> cells = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
              cells.add(result.getString(i));
            }
            rows.add(String.join("|", cells));
          }
          return rows.stream().sorted().toList();
        });
  }
}
