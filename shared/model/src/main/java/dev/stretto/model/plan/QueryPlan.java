package dev.stretto.model.plan;

import dev.stretto.model.id.StageId;
import java.util.List;

/**
 * The stages of a query, root first. The client reads the root stage's tasks, of which there is one
 * if order matters. A stage that several remote sources read is materialized.
 */
public record QueryPlan(List<Stage> stages) {
  public Stage root() {
    return stages.get(0);
  }

  public Stage stage(StageId id) {
    return stages.stream().filter(stage -> stage.id().equals(id)).findFirst().orElseThrow();
  }
}
