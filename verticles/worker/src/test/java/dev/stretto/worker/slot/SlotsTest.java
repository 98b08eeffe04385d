package dev.stretto.worker.slot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.task.TaskSpec.Room;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A task is named by its query's letter, its stage's digit and a digit of its own. */
class SlotsTest {
  private final List<String> grants = new ArrayList<>();
  private final Map<Character, QueryUsage> usage = new HashMap<>();
  private final Map<String, Ticket> tickets = new HashMap<>();
  private long now;
  private Slots slots = new Slots(2, 2, () -> now);

  private void request(String name, Room room, boolean dependsOnOthers) {
    char query = name.charAt(0);
    AttemptId attempt =
        new AttemptId(
            new QueryId("q_" + query), new StageId(name.charAt(1) - '0'), name.charAt(2) - '0', 0);
    Ticket ticket =
        new Ticket(
            attempt,
            room,
            query,
            usage.computeIfAbsent(query, q -> new QueryUsage()),
            dependsOnOthers);
    tickets.put(name, ticket);
    slots.request(ticket, () -> grants.add(name));
  }

  private void leaves(String... names) {
    Stream.of(names).forEach(name -> request(name, Room.ONE_SLOT, false));
  }

  private void waitingConsumers(String... names) {
    for (String name : names) {
      request(name, Room.ONE_SLOT, true);
      if (grants.contains(name)) {
        slots.lend(tickets.get(name));
      }
    }
  }

  private void reclaim(String name) {
    slots.reclaim(tickets.get(name), () -> grants.add(name));
  }

  private void exit(String... names) {
    Stream.of(names).forEach(name -> slots.exit(tickets.get(name)));
  }

  private void pass(long millis) {
    now += millis * 1_000_000;
    slots.reconsider();
  }

  private void assertGranted(String... names) {
    assertThat(grants).containsExactly(names);
    grants.clear();
  }

  @Test
  void tasksQueueForSlotsInOrder() {
    leaves("a10", "a11", "b10", "a12");
    assertGranted("a10", "a11");
    assertThat(slots.takenByOthersThan(new NodeId("b"))).isEqualTo(2);
    assertThat(slots.takenByOthersThan(new NodeId("a"))).isZero();
    exit("a11");
    assertGranted("b10");
    exit("a10");
    assertGranted("a12");
  }

  @Test
  void aLenderGetsItsSlotBackBeforeANewTaskStarts() {
    waitingConsumers("a00");
    leaves("a10", "a11", "a12");
    reclaim("a00");
    assertGranted("a00", "a10", "a11");
    exit("a10");
    assertGranted("a00");
  }

  @Test
  void aNewQueryRunsBesideALongOneWhoseOwnTasksStillQueue() {
    leaves("a10", "a11", "a12", "b10");
    assertGranted("a10", "a11");
    pass(1000);
    assertGranted("b10");

    pass(100);
    leaves("b00");
    assertGranted("b00");
    pass(1000);
    leaves("b01", "c00");
    assertGranted("c00");
  }

  @Test
  void aStreamOfShortQueriesDoesNotStarveALongOne() {
    leaves("a10");
    pass(1000);
    leaves("b00", "c00", "a11", "d00", "e00");
    assertGranted("a10", "b00", "c00");
    exit("a10", "b00");
    assertGranted("a11", "d00");
  }

  @Test
  void wideTasksLeaveRoomForShortQueries() {
    slots = new Slots(8, 2, () -> now);
    Stream.of("a00", "b00", "c00").forEach(name -> request(name, Room.WIDE, false));
    assertGranted("a00", "b00");
    pass(1000);
    leaves("d00");
    assertGranted("c00", "d00");
  }

  @Test
  void waitingTasksAreCappedButLeavesAndTheOldestQueryAlwaysMove() {
    waitingConsumers("b00", "c00", "d00", "c10");
    assertGranted("b00", "c00");
    leaves("d10");
    waitingConsumers("b10", "b11");
    assertGranted("d10", "b10");

    slots.markIndependent(tickets.get("c10"));
    assertGranted("c10");
    exit("d10", "c10", "b00", "c00");
    assertGranted("d00");
  }

  @Test
  void anAloneTaskWaitsForAllSlotsAndKeepsThem() {
    waitingConsumers("a00");
    leaves("a10");
    request("a11", Room.ALONE, false);
    leaves("a12");
    assertGranted("a00", "a10");
    exit("a10");
    assertGranted("a11");

    reclaim("a00");
    pass(1000);
    leaves("b00");
    assertGranted();
    exit("a11");
    assertGranted("a00", "a12", "b00");
  }

  @Test
  void aCancelledTaskIsLetThroughWithoutASlot() {
    waitingConsumers("a00");
    leaves("a10", "a11", "a12");
    grants.clear();
    slots.cancel(tickets.get("a12"));
    slots.cancel(tickets.get("a00"));
    reclaim("a00");
    assertGranted("a12", "a00");
    exit("a12", "a00");
    assertThat(slots.runningTasks()).isEqualTo(2);
    assertThat(slots.waitingTasks()).isZero();
  }
}
