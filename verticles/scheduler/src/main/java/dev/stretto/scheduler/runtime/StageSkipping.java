package dev.stretto.scheduler.runtime;

import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.EmptyInputs;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.status.PlanChange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Drops the scans and stages whose rows could only be joined to an input that turned out empty. */
final class StageSkipping {
  private final Draft draft;

  /** For each stage known to give no rows, the finished stage that shows it. */
  private final Map<StageId, StageId> emptyBecauseOf = new HashMap<>();

  StageSkipping(Draft draft) {
    this.draft = draft;
  }

  void apply() {
    draft.forEachOpen(this::prune);
  }

  private void prune(Stage stage) {
    List<RemoteSource> empty = stage.remoteSources().stream().filter(this::isEmpty).toList();
    if (empty.isEmpty()) {
      return;
    }
    PlanNode pruned =
        EmptyInputs.prune(
            Plans.rewriteLeaves(
                stage.fragment(),
                RemoteSource.class,
                source -> empty.contains(source) ? Plans.empty(source.outputs()) : source));
    StageId cause = emptyBecauseOf.getOrDefault(empty.get(0).stage(), empty.get(0).stage());
    if (Plans.isEmpty(pruned)) {
      emptyBecauseOf.put(stage.id(), cause);
    }
    boolean shared =
        pruned.find(Scan.class).stream().anyMatch(scan -> !scan.replicated())
            || pruned.find(RemoteSource.class).stream().anyMatch(source -> !source.replicated());
    draft.put(
        stage.running(
            pruned, shared ? stage.distribution() : Distribution.SINGLE, stage.repeatable()));
    String reason = "stage " + cause + " gave no rows";
    if (pruned.find(Scan.class).size() < stage.fragment().find(Scan.class).size()) {
      draft.record(stage.id(), PlanChange.Kind.SKIP_STAGE, reason + ", so a table is not read");
    }
    draft.dropUnread().stream()
        .filter(id -> !emptyBecauseOf.containsKey(id))
        .forEach(id -> draft.record(id, PlanChange.Kind.SKIP_STAGE, reason));
  }

  private boolean isEmpty(RemoteSource source) {
    return emptyBecauseOf.containsKey(source.stage())
        || (draft.isFinished(source)
            && draft.size(source).rows() == 0
            && draft.settledOutput(source).isPresent());
  }
}
