package dev.stretto.exchange.input;

import static dev.stretto.exchange.TestPages.SCHEMA;
import static dev.stretto.exchange.TestPages.attempt;
import static dev.stretto.exchange.TestPages.page;
import static dev.stretto.exchange.TestPages.range;
import static dev.stretto.exchange.TestPages.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.stretto.exchange.Exchange;
import dev.stretto.exchange.LostOutputException;
import dev.stretto.exchange.buffer.OutputBuffer;
import dev.stretto.exchange.page.RowOrder;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.plan.SortKey;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.type.Type;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InputReaderTest {
  private static final NodeId NODE = new NodeId("local");

  private final Vertx vertx = Vertx.vertx();
  private final Exchange exchange =
      new Exchange(vertx, NODE, new Exchange.Limits(1 << 30, 0), null);
  private final Inbox inbox =
      new Inbox(exchange, new TaskInput(new SourceId(0), List.of(0), List.of(), false));

  /** Each time that the reader has to wait, the next of these happens. */
  private final Deque<Runnable> events = new ArrayDeque<>();

  private int batches;

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @Test
  void producersAndTheSealMayComeTwiceAndInAnyOrder() throws IOException {
    OutputLocation first = finished(0, page(0, 10));
    OutputLocation second = finished(1, page(10, 20));
    OutputLocation third = finished(2, page(20, 30));
    inbox.add(2, List.of(third), 3);
    events.add(
        () -> {
          inbox.add(2, List.of(third), 3);
          inbox.add(0, List.of(first), -1);
        });
    events.add(() -> inbox.add(0, List.of(first, second), -1));

    assertThat(read(SCHEMA, null)).containsExactlyInAnyOrderElementsOf(range(0, 30));
    assertThat(events).isEmpty();
  }

  @Test
  void joinsTheSmallPagesOfManyProducers() throws IOException {
    List<OutputLocation> producers =
        IntStream.range(0, 5000)
            .mapToObj(i -> i % 2 == 0 ? finished(i, page(i / 2, i / 2 + 1)) : finished(i))
            .toList();
    inbox.add(0, producers, producers.size());

    assertThat(read(SCHEMA, null)).isEqualTo(range(0, 2500));
    assertThat(batches).isEqualTo(1);
  }

  @Test
  void anOrderedInputWaitsForEveryProducer() throws IOException {
    Expr.Symbol n = new Expr.Symbol("n", Type.BIGINT);
    inbox.add(0, List.of(finished(0, page(100, 200), page(50_000, 90_000)), finished(1)), -1);
    events.add(() -> inbox.add(2, List.of(new OutputLocation(attempt(2), NODE, "")), 3));
    events.add(() -> finished(2, page(0, 100), page(200, 50_000)));

    assertThat(read(SCHEMA, new RowOrder(List.of(n), List.of(new SortKey(n, false, false)))))
        .isEqualTo(range(0, 90_000));
  }

  @Test
  void aLostProducerIsNamed() {
    exchange.outputs().create(attempt(7), 1, false).add(0, page(0, 10));
    inbox.add(0, List.of(finished(0, page(0, 1)), new OutputLocation(attempt(7), NODE, "")), 2);
    events.add(() -> exchange.outputs().release(attempt(7)));

    assertThatThrownBy(() -> read(SCHEMA, null))
        .isInstanceOfSatisfying(
            LostOutputException.class, lost -> assertThat(lost.producer()).isEqualTo(attempt(7)));
  }

  @Test
  void aClosedInputFailsRatherThanEnds() {
    events.add(inbox::close);
    assertThatThrownBy(() -> read(SCHEMA, null)).hasMessageContaining("closed");
  }

  @Test
  void refusesPagesOfOtherTypes() {
    inbox.add(0, List.of(finished(0, page(0, 1))), 1);
    Schema integers = new Schema(List.of(Field.nullable("n", new ArrowType.Int(32, true))));
    assertThatThrownBy(() -> read(integers, null)).hasMessageContaining("Int(64, true)");
  }

  private OutputLocation finished(int task, byte[]... pages) {
    OutputBuffer buffer = exchange.outputs().create(attempt(task), 1, false);
    Stream.of(pages).forEach(page -> buffer.add(0, page));
    buffer.finish();
    return new OutputLocation(attempt(task), NODE, "");
  }

  private List<Long> read(Schema schema, RowOrder order) throws IOException {
    Idler idler =
        wait -> {
          events.remove().run();
          wait.block();
        };
    List<Long> all = new ArrayList<>();
    try (InputReader reader = new InputReader(schema, inbox, order, idler)) {
      for (; reader.loadNextBatch(); batches++) {
        all.addAll(values(reader.getVectorSchemaRoot()));
      }
    }
    return all;
  }
}
