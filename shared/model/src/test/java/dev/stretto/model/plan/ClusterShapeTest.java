package dev.stretto.model.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.status.NodeStatus;
import dev.stretto.model.status.NodeStatus.Cores;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterShapeTest {
  private static NodeStatus worker(int slots, String cores, int count) {
    return new NodeStatus(
        new NodeId("w"),
        "",
        null,
        NodeStatus.State.ACTIVE,
        slots,
        0,
        0,
        1,
        0,
        0,
        new Cores(cores, count));
  }

  private static int parallelism(NodeStatus... workers) {
    return ClusterShape.of(List.of(workers)).parallelism();
  }

  @Test
  void sharedCoresCountOnce() {
    assertThat(parallelism(worker(4, "a", 4), worker(4, "b", 4))).isEqualTo(8);
    assertThat(parallelism(worker(4, "a", 4), worker(4, "a", 4))).isEqualTo(4);
    assertThat(parallelism(worker(4, "a", 16), worker(4, "a", 16))).isEqualTo(8);
  }

  @Test
  void everyWorkerGetsATaskAndMayFillItsSlots() {
    assertThat(parallelism(worker(1, "a", 1), worker(1, "a", 1))).isEqualTo(2);
    assertThat(parallelism(worker(8, "a", 2))).isEqualTo(8);
  }
}
