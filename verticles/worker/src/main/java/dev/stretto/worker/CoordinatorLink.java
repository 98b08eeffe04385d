package dev.stretto.worker;

import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.NodeId;
import dev.stretto.model.message.Addresses;
import dev.stretto.model.message.Bus;
import dev.stretto.model.message.WorkerEvent;
import dev.stretto.model.message.WorkerEvent.TaskUpdate;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The worker's line to one coordinator. It keeps final updates until they are acknowledged. */
final class CoordinatorLink {
  private static final long ACK_TIMEOUT_MILLIS = 5_000;

  private final EventBus bus;
  private final String address;
  private final DeliveryOptions options;
  private final Consumer<TaskUpdate> onAcknowledged;
  private final Map<AttemptId, TaskUpdate> unacknowledged = new HashMap<>();
  private int silentBeats;
  private int reportedSlotsOfOthers;

  CoordinatorLink(
      EventBus bus, NodeId coordinator, NodeId self, Consumer<TaskUpdate> onAcknowledged) {
    this.bus = bus;
    this.onAcknowledged = onAcknowledged;
    address = Addresses.coordinator(coordinator);
    options =
        (coordinator.equals(self) ? new DeliveryOptions(Bus.LOCAL) : new DeliveryOptions())
            .setSendTimeout(ACK_TIMEOUT_MILLIS);
  }

  void heard() {
    silentBeats = 0;
  }

  /** Resends what is owed, and returns for how many beats the coordinator has been silent. */
  int beat() {
    List.copyOf(unacknowledged.values()).forEach(this::request);
    return ++silentBeats;
  }

  void send(TaskUpdate update) {
    bus.send(address, update, options);
  }

  void send(WorkerEvent.WorkerReport report) {
    reportedSlotsOfOthers = report.slotsTakenByOthers();
    bus.send(address, report, options);
  }

  int reportedSlotsOfOthers() {
    return reportedSlotsOfOthers;
  }

  void deliver(TaskUpdate last) {
    unacknowledged.put(last.attempt(), last);
    request(last);
  }

  boolean owesUpdates() {
    return !unacknowledged.isEmpty();
  }

  private void request(TaskUpdate last) {
    bus.request(address, last, options)
        .onSuccess(
            ack -> {
              if (unacknowledged.remove(last.attempt()) != null) {
                onAcknowledged.accept(last);
              }
            });
  }
}
