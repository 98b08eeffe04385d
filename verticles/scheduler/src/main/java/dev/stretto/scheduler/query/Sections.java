package dev.stretto.scheduler.query;

import dev.stretto.model.id.StageId;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.status.StageState;
import dev.stretto.model.status.WaitReason;
import dev.stretto.model.task.TaskSpec.Room;
import dev.stretto.scheduler.cluster.Demand;
import dev.stretto.scheduler.cluster.Locality;
import dev.stretto.scheduler.cluster.Slot;
import dev.stretto.scheduler.cluster.SlotRequest;
import dev.stretto.scheduler.stage.QueryContext;
import dev.stretto.scheduler.stage.StageExecution;
import dev.stretto.scheduler.stage.StageGraph;
import dev.stretto.scheduler.stage.StageRun;
import io.vertx.core.Future;
import java.util.HashSet;
import java.util.Set;

/**
 * Starts each section when its children have finished, depth first and a few at a time. The end of
 * one section is the only event that can make another ready, and it is also when real sizes become
 * known, so the rest of the query is planned and cut again at that moment.
 */
final class Sections {
  private final QueryContext query;
  private final StageGraph graph;
  private final int maxRunning;
  private final Set<StageId> started = new HashSet<>();
  private final Set<StageRun> ended = new HashSet<>();
  private int running;

  Sections(QueryContext query, StageGraph graph) {
    this.query = query;
    this.graph = graph;
    this.maxRunning = query.session().get(SessionProperties.MAX_CONCURRENT_MATERIALIZATIONS);
  }

  void start() {
    Section.cut(graph.root());
    graph.stages().forEach(query.progress()::stateChanged);
    query.turns().then(workersAvailable(), unused -> startReady());
  }

  private void startReady() {
    for (Section section : Section.cut(graph.root())) {
      if (started.contains(section.root().id())) {
        continue;
      }
      if (!ended.containsAll(section.children())) {
        hold(section, WaitReason.CHILD_SECTIONS);
      } else if (running == maxRunning) {
        hold(section, WaitReason.MATERIALIZATION_LIMIT);
      } else {
        run(section);
      }
    }
  }

  private void run(Section section) {
    running++;
    section.stages().forEach(stage -> started.add(stage.id()));
    StageExecution execution = section.root().execution();
    Phases.start(section, query, graph);
    if (section.root() != graph.root()) {
      query
          .turns()
          .then(
              query.turns().adopt(execution.done()).compose(unused -> workersAvailable()),
              unused -> sectionEnded(section.root(), execution));
    }
  }

  private void sectionEnded(StageRun root, StageExecution execution) {
    running--;
    ended.add(root);
    if (execution.state() == StageState.FINISHED) {
      graph.replanAfter(root, started);
    }
    startReady();
  }

  /** Partition counts follow the size of the cluster, so there must be one to plan for. */
  private Future<Void> workersAvailable() {
    if (query.share().cluster().workers() > 0) {
      return Future.succeededFuture();
    }
    SlotRequest any = query.share().request(Demand.slot(Room.ONE_SLOT, Locality.ANYWHERE));
    Future<Slot> granted = query.turns().adopt(any.granted()).onSuccess(Slot::release);
    return graph.root().waits().during(WaitReason.NO_WORKERS, granted).mapEmpty();
  }

  private static void hold(Section section, WaitReason reason) {
    section.stages().forEach(stage -> stage.waits().only(reason));
  }
}
