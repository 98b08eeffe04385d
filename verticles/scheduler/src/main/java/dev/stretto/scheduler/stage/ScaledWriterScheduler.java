package dev.stretto.scheduler.stage;

import dev.stretto.scheduler.split.Batch;
import dev.stretto.scheduler.stage.StageInputs.Input;
import dev.stretto.scheduler.stage.StageInputs.Portion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writers that share out the producers of their input. There is one at first, so that a small table
 * is one file, and one more each time the input has grown by enough to keep another busy. A
 * producer belongs to its writer for good, so a writer that runs again writes the same rows.
 */
final class ScaledWriterScheduler implements StageScheduler, StageOutput.Follower {
  private final StageRun stage;
  private final Input input;
  private final Map<Integer, Integer> writerByProducer = new HashMap<>();
  private final List<Integer> producersByWriter = new ArrayList<>();

  ScaledWriterScheduler(StageRun stage) {
    this.stage = stage;
    this.input = stage.inputs().all().get(0);
  }

  @Override
  public void schedule(StageExecution execution) {
    if (stage.tasks().isEmpty()) {
      addWriter();
      // Subscribed before any writer is, so each producer is assigned before they hear of it.
      input.producer().output().subscribe(this);
      outputChanged();
    }
  }

  @Override
  public void offer(Attempt producer) {
    writerByProducer.computeIfAbsent(producer.id().task(), unused -> chooseWriter());
  }

  @Override
  public void outputChanged() {
    if (input.isComplete()) {
      input.producer().output().unsubscribe(this);
      stage.noMoreTasks();
    }
  }

  private int chooseWriter() {
    QueryContext query = stage.query();
    int writers = producersByWriter.size();
    if (Collections.min(producersByWriter) > 0
        && writers < query.share().cluster().slots()
        && input.producer().output().bytes()
            >= writers * query.settings().writerMinSize().bytes()) {
      addWriter();
    }
    int writer = producersByWriter.indexOf(Collections.min(producersByWriter));
    producersByWriter.set(writer, producersByWriter.get(writer) + 1);
    return writer;
  }

  private void addWriter() {
    Integer writer = producersByWriter.size();
    producersByWriter.add(0);
    Portion portion =
        new Portion(
            input, input.whole().buckets(), task -> writer.equals(writerByProducer.get(task)));
    stage.countSplits(1);
    stage.addTask(new Work(Batch.EMPTY, Batch.EMPTY, List.of(portion)));
  }
}
