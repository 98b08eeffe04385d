package dev.stretto.worker;

import static dev.stretto.worker.Fragments.SOURCE;
import static dev.stretto.worker.Fragments.endless;
import static dev.stretto.worker.Fragments.numbers;
import static dev.stretto.worker.Fragments.remote;
import static dev.stretto.worker.Fragments.sum;
import static dev.stretto.worker.TestCoordinator.spec;
import static dev.stretto.worker.TestCoordinator.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.ClusterEvent;
import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.message.WorkerCommand.ReleaseQuery;
import dev.stretto.model.message.WorkerCommand.ReleaseTasks;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import dev.stretto.model.message.WorkerEvent.WorkerReport;
import dev.stretto.model.status.NodeStatus;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a worker makes of repeated, late and missing messages, and of coordinators that go. */
class ProtocolTest extends WorkerFixture {
  @Test
  void learnsCatalogsAndReportsToACoordinatorThatItHears() {
    coordinator.announce();

    NodeStatus status = coordinator.awaitReport(report -> true).node();
    assertThat(status.state()).isEqualTo(NodeStatus.State.ACTIVE);
    assertThat(status.uri()).isEqualTo(node.exchange().uri());
    assertThat(node.catalogs().names()).contains("tpch");
  }

  @Test
  void commandsMayComeTwiceAndBeforeTheirTask() {
    AttemptId root = coordinator.newQuery();
    AttemptId producer = task(root, 0);
    for (int time = 0; time < 2; time++) {
      coordinator.send(node, new AddProducers(root, SOURCE, 0, List.of(node.locate(producer)), 1));
      coordinator.start(node, spec(root, sum(remote()), unsealed()));
      coordinator.start(node, spec(producer, numbers(1)));
    }
    awaitOutput(root);
    coordinator.start(node, spec(producer, numbers(1)));
    awaitOutput(coordinator.start(node, spec(task(root, 1), numbers(1))));

    assertThat(read(node, root)).containsExactly(45L);
    assertThat(read(node, producer)).hasSize(10);
  }

  @Test
  void aStartThatComesAfterItsReleaseDoesNothing() {
    AttemptId ofReleasedQuery = coordinator.newQuery();
    AttemptId released = coordinator.newQuery();
    coordinator.send(node, new ReleaseQuery(ofReleasedQuery.query()));
    coordinator.send(node, new ReleaseTasks(List.of(released)));
    coordinator.start(node, spec(ofReleasedQuery, endless()));
    coordinator.start(node, spec(released, endless()));

    WorkerReport report = coordinator.awaitReport(any -> true);
    assertThat(report.live()).isEmpty();
    assertThat(report.keptQueries()).isEmpty();
  }

  @Test
  void aFinalUpdateIsSentUntilItIsAcknowledged() {
    coordinator.dropNextAck();
    AttemptId id = coordinator.start(node, spec(coordinator.newQuery(), numbers(1)));

    TaskUpdate first = coordinator.awaitEnd(id);
    assertThat(coordinator.awaitEnd(id)).isEqualTo(first);
  }

  @Test
  void eachCoordinatorHearsOfItsOwnTasksAndOfTheRoomThatOthersTake() {
    TestCoordinator second = new TestCoordinator(vertx);
    second.announce();
    AttemptId theirs = second.start(node, spec(second.newQuery(), endless()));
    AttemptId ours = coordinator.start(node, spec(coordinator.newQuery(), numbers(1)));
    awaitOutput(ours);
    WorkerReport crowded = coordinator.awaitReport(report -> report.slotsTakenByOthers() == 1);
    assertThat(crowded.live()).isEmpty();
    assertThat(crowded.keptQueries()).containsExactly(ours.query());
    assertThat(second.awaitReport(report -> !report.live().isEmpty()).live())
        .extracting(TaskUpdate::attempt)
        .containsExactly(theirs);

    vertx.eventBus().publish(Addresses.MEMBERSHIP, new ClusterEvent.NodeLeft(second.id));

    coordinator.awaitReport(report -> report.slotsTakenByOthers() == 0);
    assertThat(node.exchange().outputs().queries())
        .contains(ours.query())
        .doesNotContain(theirs.query());
  }

  @Test
  void aSilentCoordinatorsTasksAreReaped() {
    TestNode impatient = addNode(ROOMY, Duration.ofSeconds(1));
    coordinator.start(impatient, spec(coordinator.newQuery(), endless()));

    impatient.worker().drain().await();

    assertThat(impatient.exchange().outputs().queries()).isEmpty();
  }

  @Test
  void aDrainEndsOnlyWhenNoOutputIsKept() {
    AttemptId id = coordinator.start(node, spec(coordinator.newQuery(), numbers(1)));
    awaitOutput(id);
    Promise<Future<Void>> draining = Promise.promise();
    vertx
        .eventBus()
        .localConsumer(Addresses.MEMBERSHIP, request -> draining.complete(node.worker().drain()));

    coordinator.send(node, new ClusterEvent.DrainRequested());
    Future<Void> drained = draining.future().await();
    coordinator.awaitReport(report -> report.node().state() == NodeStatus.State.DRAINING);
    assertThat(read(node, id)).hasSize(10);
    assertThat(drained.isComplete()).isFalse();

    coordinator.send(node, new ReleaseQuery(id.query()));
    drained.await();
  }
}
