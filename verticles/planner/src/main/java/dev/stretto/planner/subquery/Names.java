package dev.stretto.planner.subquery;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.id.SourceId;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.type.Type;
import java.util.List;

/** Hands out the symbols and ids that are unique in one query. */
public final class Names {
  private static final int LONGEST_HINT = 24;

  /** Views and correlated subqueries are copied for each use, which can double at every level. */
  private static final int MOST_SYMBOLS = 300_000;

  private int symbols;
  private int sources;
  private int subplans;

  /** The hint only makes plans readable: any text will do. */
  public Symbol symbol(String hint, Type type) {
    if (symbols == MOST_SYMBOLS) {
      throw new StrettoException(
          ErrorCode.QUERY_TEXT_TOO_LARGE,
          "Query is too large: its plan has more than " + MOST_SYMBOLS + " columns");
    }
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < hint.length() && name.length() < LONGEST_HINT; i++) {
      char c = Character.toLowerCase(hint.charAt(i));
      if ((c >= 'a' && c <= 'z') || (name.length() > 0 && (c == '_' || (c >= '0' && c <= '9')))) {
        name.append(c);
      }
    }
    return new Symbol((name.length() == 0 ? "column" : name) + "_" + symbols++, type);
  }

  public Symbol like(Symbol symbol) {
    return symbol(symbol.name().substring(0, symbol.name().lastIndexOf('_')), symbol.type());
  }

  public List<Symbol> like(List<Symbol> originals) {
    return originals.stream().map(this::like).toList();
  }

  public SourceId source() {
    return new SourceId(sources++);
  }

  public int subplan() {
    return subplans++;
  }
}
