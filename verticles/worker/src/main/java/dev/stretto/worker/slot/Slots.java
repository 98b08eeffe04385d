package dev.stretto.worker.slot;

import dev.stretto.model.id.NodeId;
import dev.stretto.model.task.TaskSpec.Room;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/**
 * Decides which tasks compute. A task that waits lends out its slot, and gets one back before new
 * tasks start. Tasks of a query that has run much longer than another do not count against that
 * one, so short queries run beside long ones. Grants are called under the lock, and must not block.
 */
public final class Slots {
  private static final long LONG_NANOS = 50_000_000;
  private static final int MUCH_LONGER = 4;
  private static final Comparator<Ticket> OLDEST_QUERY_FIRST =
      Comparator.<Ticket>comparingLong(ticket -> ticket.queryStartMillis)
          .thenComparing(ticket -> ticket.attempt.query().value());

  private final int slots;
  private final int maxRunning;
  private final int maxWaiting;
  private final LongSupplier nanoTime;
  private final Set<Ticket> queued = new LinkedHashSet<>();
  private final Set<Ticket> running = new LinkedHashSet<>();
  private final Set<Ticket> lending = new LinkedHashSet<>();
  private final Set<Ticket> resuming = new LinkedHashSet<>();

  public Slots(int slots, int maxWaiting, LongSupplier nanoTime) {
    this.slots = slots;
    this.maxRunning = Math.max(8, 4 * slots);
    this.maxWaiting = maxWaiting;
    this.nanoTime = nanoTime;
  }

  public synchronized void request(Ticket ticket, Runnable start) {
    ticket.onGrant = start;
    queued.add(ticket);
    reconsider();
  }

  public synchronized void lend(Ticket ticket) {
    stopRunning(ticket);
    lending.add(ticket);
    reconsider();
  }

  public synchronized void reclaim(Ticket ticket, Runnable resume) {
    ticket.onGrant = resume;
    lending.remove(ticket);
    resuming.add(ticket);
    reconsider();
  }

  /** All the tasks that this one reads have finished. */
  public synchronized void markIndependent(Ticket ticket) {
    ticket.dependsOnOthers = false;
    reconsider();
  }

  /** From now on the task is let through at once, since all that it has left to do is exit. */
  public synchronized void cancel(Ticket ticket) {
    ticket.cancelled = true;
    if (queued.remove(ticket) || resuming.remove(ticket)) {
      grant(ticket);
    }
  }

  public synchronized void exit(Ticket ticket) {
    stopRunning(ticket);
    lending.remove(ticket);
    reconsider();
  }

  /** Call now and then while tasks are queued: running ones become long merely by running. */
  public synchronized void reconsider() {
    if (queued.isEmpty() && resuming.isEmpty()) {
      return;
    }
    long now = nanoTime.getAsLong();
    boolean drainingForOne = false;
    for (Set<Ticket> line : List.of(resuming, queued)) {
      for (Ticket ticket : List.copyOf(line)) {
        if (line == queued && !hasSeat(ticket)) {
          continue;
        }
        if (ticket.cancelled || fits(ticket, drainingForOne, now)) {
          line.remove(ticket);
          grant(ticket);
        } else {
          drainingForOne |= ticket.room == Room.ALONE;
        }
      }
    }
  }

  private boolean fits(Ticket ticket, boolean drainingForOne, long now) {
    if (ticket.room == Room.ALONE) {
      return running.isEmpty();
    }
    long passable = Math.max(LONG_NANOS, MUCH_LONGER * ticket.usage.at(now));
    int taken = 0;
    boolean besideLongTask = false;
    for (Ticket other : running) {
      if (other.room == Room.ALONE) {
        return false;
      } else if (other.usage.at(now) > passable) {
        besideLongTask = true;
      } else {
        taken += weight(other);
      }
    }
    // While a long task keeps an ALONE one waiting anyway, short ones may still pass.
    return taken < slots && running.size() < maxRunning && (besideLongTask || !drainingForOne);
  }

  /** Two wide tasks fill the worker: one alone leaves cores idle in its serial parts. */
  private int weight(Ticket ticket) {
    return switch (ticket.room) {
      case ONE_SLOT -> 1;
      case WIDE -> (slots + 1) / 2;
      case ALONE -> slots;
    };
  }

  /**
   * Caps the threads that wait. A task that depends on no other always has room. So has one task of
   * each stage of the oldest query, which therefore cannot be deadlocked by the cap.
   */
  private boolean hasSeat(Ticket ticket) {
    if (!ticket.dependsOnOthers || seated().count() < maxWaiting) {
      return true;
    }
    return Stream.concat(seated(), queued.stream())
            .filter(other -> other.dependsOnOthers)
            .allMatch(other -> OLDEST_QUERY_FIRST.compare(ticket, other) <= 0)
        && seated()
            .noneMatch(
                other ->
                    other.attempt.query().equals(ticket.attempt.query())
                        && other.attempt.stage().equals(ticket.attempt.stage()));
  }

  private Stream<Ticket> seated() {
    return Stream.concat(
        running.stream().filter(ticket -> ticket.dependsOnOthers),
        Stream.concat(lending.stream(), resuming.stream()));
  }

  private void grant(Ticket ticket) {
    if (!ticket.cancelled) {
      running.add(ticket);
      ticket.usage.change(1, nanoTime.getAsLong());
    }
    ticket.onGrant.run();
  }

  private void stopRunning(Ticket ticket) {
    if (running.remove(ticket)) {
      ticket.usage.change(-1, nanoTime.getAsLong());
    }
  }

  public synchronized int runningTasks() {
    return running.size();
  }

  /** Those that are queued, or hold a thread but no slot. */
  public synchronized int waitingTasks() {
    return queued.size() + lending.size() + resuming.size();
  }

  public synchronized int takenByOthersThan(NodeId coordinator) {
    return running.stream()
        .filter(ticket -> !ticket.attempt.query().coordinator().equals(coordinator))
        .mapToInt(this::weight)
        .sum();
  }
}
