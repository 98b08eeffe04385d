package dev.stretto.scheduler.simulation;

import dev.stretto.model.message.WorkerCommand;
import dev.stretto.model.plan.QueryPlan;
import java.util.function.UnaryOperator;

/**
 * Breaks the scheduler from outside, to show that the referee would notice.
 *
 * @param plans changes what the scheduler is told about a query
 * @param commands changes what it sends, or drops it by giving null
 */
record Sabotage(UnaryOperator<QueryPlan> plans, UnaryOperator<WorkerCommand> commands) {
  static final Sabotage NONE = new Sabotage(UnaryOperator.identity(), UnaryOperator.identity());
}
