package dev.stretto.scheduler.stage;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.event.Condition;
import dev.stretto.scheduler.event.Turns;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The stages that a stage reads, and when they have given it enough to start. */
public final class StageInputs {
  /**
   * @param streamed whether a task may start before this input is complete
   */
  record Input(RemoteSource source, StageRun producer, boolean streamed) {
    /** All buckets of all producers. */
    Portion whole() {
      return new Portion(
          this,
          IntStream.range(0, producer.plan().output().buckets()).boxed().toList(),
          task -> true);
    }

    boolean isComplete() {
      return producer.output().isComplete();
    }
  }

  /** The part of one input that one task reads: these buckets of these producer tasks. */
  record Portion(Input input, List<Integer> buckets, IntPredicate producers) {}

  private final Condition complete;
  private final Condition flowing;
  private List<Input> inputs = List.of();

  StageInputs(Turns turns) {
    complete = new Condition(turns, this::areComplete);
    flowing = new Condition(turns, this::isFlowing);
  }

  void link(Stage plan, Function<StageId, StageRun> stages) {
    // A task that waited for an input while it held a batch of splits would gain nothing by it.
    boolean scansBatches =
        plan.distribution() == Distribution.SOURCE || plan.distribution() == Distribution.GROUPED;
    Set<SourceId> builds = plan.fragment().buildSources();
    List<Input> linked = new ArrayList<>();
    for (RemoteSource source : plan.remoteSources()) {
      StageRun producer = stages.apply(source.stage());
      boolean streamed =
          !scansBatches && !builds.contains(source.id()) && !producer.plan().materialized();
      linked.add(new Input(source, producer, streamed));
    }
    inputs = linked;
  }

  public List<StageRun> producers() {
    return inputs.stream().map(Input::producer).distinct().toList();
  }

  List<Input> all() {
    return inputs;
  }

  List<Portion> whole() {
    return inputs.stream().map(Input::whole).toList();
  }

  long bytes() {
    return inputs.stream().mapToLong(input -> input.producer().output().bytes()).sum();
  }

  /** A task that starts now will never wait for another. */
  Condition complete() {
    return complete;
  }

  /** A task that starts now has something to do: its builds are complete, and a stream has rows. */
  Condition flowing() {
    return flowing;
  }

  WaitReason waitReason() {
    return buildsAreComplete() ? WaitReason.INPUT_DATA : WaitReason.BUILD_INPUT;
  }

  void recheck() {
    complete.recheck();
    flowing.recheck();
  }

  private boolean areComplete() {
    for (Input input : inputs) {
      if (!input.isComplete()) {
        return false;
      }
    }
    return true;
  }

  private boolean isFlowing() {
    return complete.holds()
        || (buildsAreComplete()
            && inputs.stream()
                .anyMatch(input -> input.streamed() && input.producer().output().hasRows()));
  }

  private boolean buildsAreComplete() {
    return inputs.stream().allMatch(input -> input.streamed() || input.isComplete());
  }
}
