package dev.stretto.planner.optimizer;

import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.type.Type;

/** Hands out the symbols and source ids that a query's rewrites add. */
public final class Names {
  private int nextSymbol;
  private int nextSource;

  public Names(PlanNode plan) {
    nextSource =
        1 + plan.find(Scan.class).stream().mapToInt(scan -> scan.id().value()).max().orElse(-1);
  }

  /** The analyzer's names end in an underscore and digits, so these never clash with them. */
  public Symbol symbol(String hint, Type type) {
    return new Symbol(hint + "_x" + nextSymbol++, type);
  }

  public Symbol like(Symbol original) {
    return symbol(original.name(), original.type());
  }

  public SourceId source() {
    return new SourceId(nextSource++);
  }
}
