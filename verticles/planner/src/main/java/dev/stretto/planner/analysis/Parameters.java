package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.Parameter;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;
import dev.stretto.planner.subquery.Forms;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of a statement's question marks. */
public final class Parameters {
  private final @Nullable List<Expr> values;
  private final Map<Integer, Type> expected = new HashMap<>();

  private Parameters(@Nullable List<Expr> values) {
    this.values = values;
  }

  public static Parameters of(List<Expr> values) {
    return new Parameters(values);
  }

  /** For describing a statement: each parameter is a NULL that takes the type its place needs. */
  public static Parameters unbound() {
    return new Parameters(null);
  }

  public Type expectedType(int position) {
    return expected.getOrDefault(position, Type.UNKNOWN);
  }

  Expr value(Parameter parameter) {
    if (values == null) {
      return Forms.nullOf(Type.UNKNOWN);
    }
    if (parameter.getPosition() >= values.size()) {
      throw Errors.invalid(parameter, "No value was given for this parameter");
    }
    return values.get(parameter.getPosition());
  }

  /** Notes the types that the operands, where they are parameters, were coerced to. */
  void observe(List<? extends Expression> operands, List<Expr> coerced) {
    for (int i = 0; values == null && i < Math.min(operands.size(), coerced.size()); i++) {
      if (operands.get(i) instanceof Parameter parameter) {
        expected.put(parameter.getPosition(), coerced.get(i).type());
      }
    }
  }
}
