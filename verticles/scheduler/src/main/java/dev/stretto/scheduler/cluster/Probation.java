package dev.stretto.scheduler.cluster;

import dev.stretto.model.id.NodeId;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A worker that was given up must report steadily for a while before it serves again. The last
 * messages of a dead worker, or of one that wakes only to leave, would otherwise draw tasks to it.
 */
final class Probation {
  private static final int STEADY_BEATS = 2;
  private static final int REMEMBERED_NODES = 10_000;

  /** The beats of a run of reports with no gap in it. */
  private record Streak(long first, long last) {}

  private static final Streak NONE = new Streak(Integer.MIN_VALUE, Integer.MIN_VALUE);

  private final Map<NodeId, Streak> streaks = new LinkedHashMap<>();

  void begin(NodeId node) {
    streaks.put(node, NONE);
    if (streaks.size() > REMEMBERED_NODES) {
      streaks.remove(streaks.keySet().iterator().next());
    }
  }

  /** Takes note of a report, and tells whether its sender may serve. */
  boolean passes(NodeId node, long beat) {
    Streak before = streaks.get(node);
    if (before == null) {
      return true;
    }
    long first = beat - before.last() > STEADY_BEATS ? beat : before.first();
    streaks.put(node, new Streak(first, beat));
    return beat - first >= STEADY_BEATS;
  }
}
