package dev.stretto.engine.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.engine.function.core.Core;
import dev.stretto.engine.function.library.Library;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.Expr.Call;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.type.Type;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionTableTest {
  private static final Symbol X = new Symbol("x", Type.BIGINT);

  @Test
  void picksTheMostSpecificOverload() {
    assertThat(resolve(Operators.ADD, Type.TINYINT, Type.INTEGER).result()).isEqualTo(Type.INTEGER);
    assertThat(resolve(Operators.ADD, Type.INTEGER, Type.decimal(3, 2)).result())
        .isEqualTo(Type.decimal(13, 2));
    assertThat(resolve(Operators.ADD, Type.REAL, Type.decimal(3, 2)).result()).isEqualTo(Type.REAL);
    assertThat(resolve("sum", Type.INTEGER).parameters()).containsExactly(Type.BIGINT);
  }

  @Test
  void aLambdasResultWidensItsOwnState() {
    Resolved reduce =
        FunctionTable.resolve(
            "reduce",
            List.of(
                new Argument.Value(Type.array(Type.BIGINT)),
                new Argument.Value(Type.INTEGER),
                new Argument.Lambda(2, types -> Type.BIGINT),
                new Argument.Lambda(1, types -> types.get(0))));
    assertThat(reduce.lambdaParameters().get(2)).containsExactly(Type.BIGINT, Type.BIGINT);
    assertThat(reduce.result()).isEqualTo(Type.BIGINT);
  }

  @Test
  void namesTheOverloadsWhenNoneFits() {
    assertThatThrownBy(() -> resolve("bool_or", Type.DATE))
        .hasMessage(
            "Unexpected parameters (date) for function bool_or. Expected: bool_or(boolean)");
  }

  @Test
  void knowsWhatCanFail() {
    Expr byColumn = FunctionTable.call(Operators.DIVIDE, X, X);
    assertThat(FunctionTable.mayFail(byColumn)).isTrue();
    assertThat(FunctionTable.mayFail(new Call(Operators.TRY, List.of(byColumn), Type.BIGINT)))
        .isFalse();
    assertThat(
            FunctionTable.mayFail(
                FunctionTable.call(Operators.DIVIDE, X, new Literal(Type.INTEGER, "2"))))
        .isFalse();
  }

  @Test
  void nestedCallsPrintInLinearSpace() {
    Expr nested = X;
    for (int depth = 0; depth < 40; depth++) {
      nested = FunctionTable.call(Operators.DIVIDE, nested, X);
    }
    assertThat(print(nested).length()).isLessThan(40 * 400);
  }

  @Test
  void refusesLambdasNestedTooDeeplyToBind() {
    Expr nested = X;
    for (int depth = 0; depth < 25; depth++) {
      nested =
          new Call(
              Operators.TRY, List.of(FunctionTable.call(Operators.ADD, nested, X)), Type.BIGINT);
    }
    String sql = print(nested);
    assertThatThrownBy(() -> ExprPrinter.requireBindable(sql))
        .hasMessageContaining("nested too deeply");
  }

  @Test
  void aRandomArgumentIsEvaluatedOnce() {
    Expr random = FunctionTable.call("random");
    Expr zero = new Literal(Type.DOUBLE, "0.0");
    Expr failing =
        FunctionTable.call(Operators.EQUAL, FunctionTable.call(Operators.DIVIDE, X, X), X);
    assertThat(print(FunctionTable.call("greatest", random, zero))).containsOnlyOnce("random()");
    assertThat(print(Exprs.and(List.of(FunctionTable.call(Operators.LESS, random, zero), failing))))
        .containsOnlyOnce("random()");
  }

  private static String print(Expr expr) {
    return new ExprPrinter(new Environment(ZoneOffset.UTC, 0)).print(expr);
  }

  private static Resolved resolve(String name, Type... types) {
    return FunctionTable.resolve(
        name, Arrays.stream(types).<Argument>map(Argument.Value::new).toList());
  }

  @Test
  void everyAggregateSplits() {
    List<Declaration> aggregates =
        Stream.concat(Core.chapters().stream(), Library.chapters().stream())
            .flatMap(chapter -> chapter.declarations().stream())
            .filter(
                each ->
                    each.kind() == Declaration.Kind.AGGREGATE
                        && !each.names().get(0).startsWith("$"))
            .toList();

    assertThat(aggregates)
        .isNotEmpty()
        .allSatisfy(each -> assertThat(each.splitter()).as("%s", each.names()).isPresent());
  }
}
