package dev.stretto.scheduler.cluster;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.task.TaskSpec.Room;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt needs of a worker.
 *
 * @param avoid a worker that let the task down, used again only if no other will do
 * @param sparesLastWorker the task may crash its worker, and so must not get the only one left
 */
public record Demand(
    Kind kind, Room room, Locality locality, @Nullable NodeId avoid, boolean sparesLastWorker) {

  public enum Kind {
    /** A slot, in its query's fair turn. */
    SLOT,
    /** A thread for a consumer that starts before its inputs are complete, and mostly waits. */
    SEAT,
    /** A slot that nobody else wants, for a straggler's second attempt. */
    SPARE_SLOT
  }

  public static Demand slot(Room room, Locality locality) {
    return new Demand(Kind.SLOT, room, locality, null, false);
  }

  public Demand as(Kind other) {
    return new Demand(other, room, locality, avoid, sparesLastWorker);
  }
}
