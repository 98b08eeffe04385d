package dev.stretto.planner;

import dev.stretto.model.error.StrettoException;
import dev.stretto.model.message.Planning;
import dev.stretto.model.message.Planning.Confirmed;
import dev.stretto.model.message.Planning.PlanStatement;
import dev.stretto.model.message.Planning.Planned;
import dev.stretto.model.message.Planning.Provisional;
import dev.stretto.planner.statement.StatementPlanner;
import dev.stretto.planner.system.TableLookups;

/**
 * Plans one statement without waiting for slow listings, and again if they end otherwise than they
 * began. Both methods block.
 */
final class EarlyPlanning {
  private final StatementPlanner planner;
  private final PlanStatement statement;
  private final TableLookups lookups = new TableLookups(true);

  EarlyPlanning(StatementPlanner planner, PlanStatement statement) {
    this.planner = planner;
    this.statement = statement;
  }

  /** Only tasks gain by starting early, so an answer or a refusal is always from whole tables. */
  Planning plan() {
    try {
      Planning reply = planner.plan(statement, lookups);
      if (!lookups.isProvisional()) {
        return reply;
      } else if (reply instanceof Planned planned) {
        return new Provisional(planned);
      }
    } catch (StrettoException refusal) {
      if (!lookups.isProvisional()) {
        throw refusal;
      }
    }
    lookups.confirm();
    return planAgain();
  }

  Planning confirm() {
    return lookups.confirm() ? new Confirmed() : planAgain();
  }

  private Planning planAgain() {
    return planner.plan(
        new PlanStatement(
            statement.query().rerun(), statement.sql(), statement.session(), statement.cluster()),
        lookups);
  }
}
