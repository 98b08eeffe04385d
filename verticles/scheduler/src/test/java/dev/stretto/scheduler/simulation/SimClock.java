package dev.stretto.scheduler.simulation;

import dev.stretto.scheduler.event.EventLoop;
import dev.stretto.scheduler.event.EventLoop.Deadline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;

/** Simulated time: a queue of events, run one at a time in a fixed order. */
public final class SimClock implements EventLoop {
  private static final class Event implements Deadline {
    private final long time;
    private final long order;
    private Runnable action;

    Event(long time, long order, Runnable action) {
      this.time = time;
      this.order = order;
      this.action = action;
    }

    @Override
    public void cancel() {
      action = null;
    }
  }

  private final Deque<Runnable> due = new ArrayDeque<>();
  private final PriorityQueue<Event> later =
      new PriorityQueue<>(
          (a, b) ->
              a.time != b.time ? Long.compare(a.time, b.time) : Long.compare(a.order, b.order));
  private long now = 1;
  private long events;

  @Override
  public long now() {
    return now;
  }

  @Override
  public void execute(Runnable action) {
    due.add(action);
  }

  @Override
  public Deadline after(Duration delay, Runnable action) {
    Event event = new Event(now + delay.toMillis(), events++, action);
    later.add(event);
    return event;
  }

  /** Runs the next timer and all turns that follow from it. False if nothing is left to run. */
  public boolean step() {
    while (due.isEmpty() && !later.isEmpty()) {
      Event next = later.remove();
      if (next.action != null) {
        now = next.time;
        due.add(next.action);
      }
    }
    boolean ran = !due.isEmpty();
    while (!due.isEmpty()) {
      due.remove().run();
    }
    return ran;
  }
}
