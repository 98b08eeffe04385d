package dev.stretto.scheduler.stage;

import dev.stretto.model.message.WorkerCommand.AddProducers;
import dev.stretto.model.task.OutputLocation;
import dev.stretto.model.task.TaskInput;
import dev.stretto.scheduler.stage.StageInputs.Portion;
import java.util.ArrayList;
import java.util.List;

/**
 * Links one input of one attempt to its producers as they appear. It is sealed only when all of
 * them have finished, so a consumer can never succeed on part of its input.
 */
final class Feed implements StageOutput.Reader {
  private static final int UNSEALED = -1;

  private final Attempt consumer;
  private final Portion portion;
  private final StageOutput output;
  private final List<OutputLocation> unsent = new ArrayList<>();
  private int sent;
  private boolean sealed;

  Feed(Attempt consumer, Portion portion) {
    this.consumer = consumer;
    this.portion = portion;
    this.output = portion.input().producer().output();
  }

  /** Starts to follow the producers, and gives those that are known already. */
  TaskInput open() {
    output.subscribe(this);
    sealIfComplete();
    return new TaskInput(portion.input().source().id(), portion.buckets(), takeUnsent(), sealed);
  }

  void close() {
    output.unsubscribe(this);
  }

  Attempt consumer() {
    return consumer;
  }

  boolean isSealed() {
    return sealed;
  }

  /** The consumer has read more, or has begun or ceased to wait. */
  void consumerMoved() {
    output.wanted().recheck();
  }

  @Override
  public void offer(Attempt producer) {
    if (portion.producers().test(producer.id().task())) {
      // Even an empty producer is one that the consumer's rows depend on.
      producer.readBy(this);
      if (producer.mayHaveRowsIn(portion.buckets())) {
        unsent.add(producer.location());
      }
    }
  }

  @Override
  public void outputChanged() {
    sealIfComplete();
    if (sealed || !unsent.isEmpty()) {
      int first = sent;
      List<OutputLocation> producers = takeUnsent();
      consumer.extend(
          new AddProducers(
              consumer.id(),
              portion.input().source().id(),
              first,
              producers,
              sealed ? sent : UNSEALED));
    }
  }

  @Override
  public boolean isFarBehind() {
    long limit = consumer.task().stage().query().settings().maxBacklog().bytes();
    return output.bytes() > limit
        && !consumer.isStarved()
        && output.bytesIn(portion.buckets()) - consumer.stats().inputBytes() > limit;
  }

  private void sealIfComplete() {
    if (output.isComplete()) {
      sealed = true;
      close();
    }
  }

  private List<OutputLocation> takeUnsent() {
    List<OutputLocation> taken = List.copyOf(unsent);
    sent += taken.size();
    unsent.clear();
    return taken;
  }
}
