package dev.stretto.scheduler.event;

import dev.stretto.scheduler.event.EventLoop.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One query's view of the event loop. Everything that happens to the query happens in one of its
 * turns, which never nest. A turn that throws fails this query alone, and once the query has ended
 * no turn runs, so late replies and timers need no checks of their own.
 */
public final class Turns implements EventLoop {
  private final EventLoop loop;
  private final Consumer<Throwable> onFailure;
  private final Set<Timer> timers = new LinkedHashSet<>();
  private boolean closed;

  public Turns(EventLoop loop, Consumer<Throwable> onFailure) {
    this.loop = loop;
    this.onFailure = onFailure;
  }

  @Override
  public long now() {
    return loop.now();
  }

  @Override
  public void execute(Runnable action) {
    loop.execute(() -> run(action));
  }

  @Override
  public Deadline after(Duration delay, Runnable action) {
    Timer timer = new Timer();
    timers.add(timer);
    timer.deadline =
        loop.after(
            delay,
            () -> {
              timers.remove(timer);
              run(action);
            });
    return timer;
  }

  /** A future that completes after the delay. */
  public Future<Void> after(Duration delay) {
    Promise<Void> elapsed = Promise.promise();
    after(delay, elapsed::complete);
    return elapsed.future();
  }

  /** The same result, in a turn of its own, whichever thread or caller completes the original. */
  public <T> Future<T> adopt(Future<T> outside) {
    Promise<T> inside = Promise.promise();
    outside.onComplete(result -> execute(() -> inside.handle(result)));
    return inside.future();
  }

  /**
   * Ends a chain of futures: its result goes to the action, and its failure fails the query. Use
   * this and not {@code onSuccess}, which would swallow what the action throws.
   */
  public <T> void then(Future<T> chain, Consumer<T> action) {
    then(chain, action, onFailure);
  }

  public <T> void then(Future<T> chain, Consumer<T> action, Consumer<Throwable> recovery) {
    chain.onComplete(
        result -> run(() -> action.accept(result)), failure -> run(() -> recovery.accept(failure)));
  }

  /** Takes up a future that completes outside the query, in a turn of its own. */
  public <T> void when(Future<T> outside, Consumer<T> action) {
    then(adopt(outside), action);
  }

  /** False if it was closed already. */
  public boolean close() {
    boolean wasOpen = !closed;
    closed = true;
    List.copyOf(timers).forEach(Timer::cancel);
    return wasOpen;
  }

  private void run(Runnable action) {
    if (closed) {
      return;
    }
    try {
      action.run();
    } catch (RuntimeException | Error failure) {
      onFailure.accept(failure);
    }
  }

  private final class Timer implements Deadline {
    private Deadline deadline = Deadline.NONE;

    @Override
    public void cancel() {
      timers.remove(this);
      deadline.cancel();
    }
  }
}
