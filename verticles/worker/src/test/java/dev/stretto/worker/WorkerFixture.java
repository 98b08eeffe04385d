package dev.stretto.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.exchange.Exchange;
import dev.stretto.exchange.PageReader;
import dev.stretto.exchange.Pages;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.status.TaskState;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskInput;
import dev.stretto.model.task.TaskOutput;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BigIntVector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One coordinator and a one-slot worker. After each test, the workers must hold nothing. */
abstract class WorkerFixture {
  static final Exchange.Limits ROOMY = new Exchange.Limits(64 << 20, 1 << 30);

  @TempDir Path spill;
  final Vertx vertx = Vertx.vertx();
  private final List<TestNode> nodes = new ArrayList<>();
  TestCoordinator coordinator;
  TestNode node;

  @BeforeEach
  void start() {
    Bus.install(vertx.eventBus());
    coordinator = new TestCoordinator(vertx);
    node = addNode(ROOMY, Duration.ofMinutes(5));
  }

  TestNode addNode(Exchange.Limits limits, Duration coordinatorTimeout) {
    TestNode added = TestNode.start(vertx, spill, limits, coordinatorTimeout);
    nodes.add(added);
    return added;
  }

  @AfterEach
  void stop() {
    vertx.close().await();
    for (TestNode stopped : nodes) {
      stopped.engine().close();
      assertThat(stopped.exchange().outputs().memoryBytes()).isZero();
      assertThat(stopped.exchange().outputs().spilledBytes()).isZero();
    }
    assertThat(Pages.ALLOCATOR.getAllocatedMemory()).isZero();
    assertThat(spill).isEmptyDirectory();
  }

  static TaskInput sealed(int bucket, OutputLocation... producers) {
    return new TaskInput(Fragments.SOURCE, List.of(bucket), List.of(producers), true);
  }

  static TaskInput unsealed() {
    return new TaskInput(Fragments.SOURCE, List.of(0), List.of(), false);
  }

  TaskOutput awaitOutput(AttemptId attempt) {
    TaskUpdate end = coordinator.awaitEnd(attempt);
    assertThat(end.state()).as("%s", end).isEqualTo(TaskState.FINISHED);
    return end.output();
  }

  /** The first column of a task's output. */
  List<Long> read(TestNode from, AttemptId attempt) {
    List<Long> values = new ArrayList<>();
    forEachPage(from, attempt, page -> values.addAll(values(page)));
    return values;
  }

  void forEachPage(TestNode from, AttemptId attempt, Consumer<byte[]> use) {
    PageReader reader = node.exchange().read(from.locate(attempt), List.of(0));
    for (boolean last = false; !last; ) {
      PageReader.Chunk chunk = reader.next(1 << 20).await();
      chunk.pages().forEach(use);
      last = chunk.last();
    }
  }

  static List<Long> values(byte[] page) {
    List<Long> values = new ArrayList<>();
    Pages.read(
        page,
        root ->
            IntStream.range(0, root.getRowCount())
                .mapToObj(((BigIntVector) root.getVector(0))::getObject)
                .forEach(values::add));
    return values;
  }
}
