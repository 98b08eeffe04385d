package dev.stretto.scheduler.stage;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.PlanNode.Sort;
import dev.stretto.model.plan.PlanNode.Window;
import java.util.List;

/** What scheduling needs to know about a fragment's shape. */
public final class Fragments {
  private Fragments() {}

  /** Whether some of the fragment's rows come only after a whole input has been read. */
  public static boolean blocks(PlanNode node) {
    return isBlocking(node) || node.inputs().stream().anyMatch(Fragments::blocks);
  }

  /**
   * Whether rows stream from the leaf into a LIMIT, so that most of them may never be wanted.
   *
   * @param limited whether the node's own output streams into one
   */
  static boolean streamsIntoLimit(PlanNode node, SourceId leaf, boolean limited) {
    if (node instanceof Scan scan) {
      return limited && scan.id().equals(leaf);
    }
    if (node instanceof RemoteSource source) {
      return limited && source.id().equals(leaf);
    }
    boolean below =
        !isBlocking(node)
            && (limited || (node instanceof Limit limit && limit.count() != Limit.ALL));
    List<PlanNode> streamed = node instanceof Join join ? List.of(join.left()) : node.inputs();
    return streamed.stream().anyMatch(input -> streamsIntoLimit(input, leaf, below));
  }

  private static boolean isBlocking(PlanNode node) {
    return node instanceof Sort || node instanceof Aggregate || node instanceof Window;
  }
}
