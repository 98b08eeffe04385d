package dev.stretto.model.plan;

import dev.stretto.model.id.StageId;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import java.util.List;

/**
 * A fragment and how its tasks come about.
 *
 * @param materialized whether consumers start, and are planned again, only after it has finished;
 *     such a stage is the root of a section
 * @param repeatable whether a task puts the same rows in each bucket on every run, given the same
 *     input rows in any order
 */
public record Stage(
    StageId id,
    PlanNode fragment,
    Distribution distribution,
    OutputLayout output,
    boolean materialized,
    boolean repeatable,
    Estimate estimate) {
  public enum Distribution {
    /** One task, which reads all of every input. */
    SINGLE,
    /** One task that reads only tables, on all of its worker's cores. */
    WIDE,
    /**
     * Tasks share the splits of the fragment's one scan that is not replicated. Remote sources are
     * replicated.
     */
    SOURCE,
    /**
     * Tasks share groups of splits, in which the scans that are not replicated line up. Remote
     * sources are replicated.
     */
    GROUPED,
    /**
     * One task for each partition of the remote sources that are not replicated. Scans are
     * replicated.
     */
    PARTITIONED,
    /** Writers share the producers of the one remote source, and more start as data backs up. */
    SCALED
  }

  /**
   * How a task divides its rows.
   *
   * @param hashKeys empty if there is one bucket
   * @param summaryKeys columns whose {@link Domain} each task reports, for dynamic filters
   */
  public record OutputLayout(List<Symbol> hashKeys, int buckets, List<Symbol> summaryKeys) {
    public static final OutputLayout UNDIVIDED = new OutputLayout(List.of(), 1, List.of());
  }

  public List<RemoteSource> remoteSources() {
    return fragment.find(RemoteSource.class);
  }

  public Stage withFragment(PlanNode changed) {
    return running(changed, distribution, repeatable);
  }

  /** The same output, made another way. */
  public Stage running(PlanNode changed, Distribution tasks, boolean sameOnEveryRun) {
    return new Stage(id, changed, tasks, output, materialized, sameOnEveryRun, estimate);
  }

  public Stage asMaterialized() {
    return new Stage(id, fragment, distribution, output, true, repeatable, estimate);
  }
}
