package dev.stretto.scheduler.query;

import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.WaitReason;
import dev.stretto.scheduler.event.Turns;
import dev.stretto.scheduler.stage.QueryContext;
import dev.stretto.scheduler.stage.StageGraph;
import dev.stretto.scheduler.stage.StageRun;
import io.vertx.core.Future;
import java.util.List;

/**
 * The execution policies. All at once, every stage of a section begins now. Phased, the stages
 * under a join's probe side begin when those under its build side have been scheduled, and a
 * union's inputs follow one another likewise. Phases order scheduling, not completion.
 */
final class Phases {
  private final Turns turns;
  private final StageGraph graph;
  private final boolean phased;

  private Phases(Turns turns, StageGraph graph, boolean phased) {
    this.turns = turns;
    this.graph = graph;
    this.phased = phased;
  }

  static void start(Section section, QueryContext query, StageGraph graph) {
    Session session = query.session();
    boolean phased =
        switch (session.get(SessionProperties.EXECUTION_POLICY)) {
          case ALL_AT_ONCE -> false;
          case PHASED -> true;
          case ADAPTIVE ->
              section.stages().size()
                  > session.get(SessionProperties.MAX_STAGE_COUNT_FOR_EAGER_SCHEDULING);
        };
    new Phases(query.turns(), graph, phased).offer(section.root(), Future.succeededFuture());
  }

  /** Begins the stage after the earlier phase. Completes when the stage has been scheduled. */
  private Future<Void> offer(StageRun stage, Future<Void> earlier) {
    Future<Void> turn = phased ? earlier : Future.succeededFuture();
    offerUnder(stage.plan().fragment(), turn);
    if (!turn.isComplete()) {
      stage.waits().only(WaitReason.EARLIER_PHASE);
    }
    turns.then(turn, unused -> stage.begin());
    return stage.execution().scheduled();
  }

  /** Offers the stages that stream into the node: builds first, as the task will read them. */
  private Future<Void> offerUnder(PlanNode node, Future<Void> earlier) {
    if (node instanceof RemoteSource source) {
      StageRun producer = graph.stage(source.stage());
      return producer.plan().materialized() ? earlier : offer(producer, earlier);
    }
    List<PlanNode> inputs =
        node instanceof Join join ? List.of(join.right(), join.left()) : node.inputs();
    Future<Void> phase = earlier;
    for (PlanNode input : inputs) {
      phase = offerUnder(input, phase);
    }
    return phase;
  }
}
