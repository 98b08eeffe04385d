package dev.stretto.model.message;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.Exprs;
import dev.stretto.model.plan.Operators;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.table.Split;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.model.type.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
  @Test
  void aValueOrMapKeyMayBeAsLargeAsARow() throws Exception {
    Map<String, String> map = Map.of("k".repeat(100_000), "v".repeat(21_000_000));
    assertThat(map.equals(Json.MAPPER.readValue(Json.MAPPER.writeValueAsBytes(map), Object.class)))
        .isTrue();
  }

  @Test
  void aTaskSurvivesTheWire() throws IOException {
    Symbol column = new Symbol("c", Type.array(Type.decimal(10, 2)));
    PlanNode values =
        new PlanNode.Values(List.of(column), List.of(List.of(new Literal(column.type(), null))));
    PlanNode filter = new PlanNode.Filter(values, Exprs.predicate(Operators.IS_NULL, column));
    PlanNode join =
        new PlanNode.Join(PlanNode.JoinKind.SEMI, filter, values, List.of(), Literal.TRUE);
    AttemptId attempt =
        new AttemptId(new QueryId("20270101_000000_00001_abcde"), new StageId(1), 2, 3);
    Message message =
        new WorkerCommand.StartTask(
            new TaskSpec(
                attempt,
                join,
                Stage.OutputLayout.UNDIVIDED,
                List.of(new Split(new SourceId(4), "file:/a", "")),
                List.of(),
                TaskSpec.Room.ONE_SLOT,
                true,
                "UTC",
                5));

    assertThat(Json.MAPPER.readValue(Json.MAPPER.writeValueAsBytes(message), Message.class))
        .isEqualTo(message);
  }
}
