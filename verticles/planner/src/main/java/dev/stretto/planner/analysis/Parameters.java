package dev.stretto.planner.analysis;

import com.facebook.presto.sql.tree.Expression;
import com.facebook.presto.sql.tree.NodeLocation;
import com.facebook.presto.sql.tree.Parameter;
import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.error.StrettoException;
import dev.stretto.model.plan.Expr;
import dev.stretto.model.type.Type;
import dev.stretto.planner.parser.StatementParser;
import dev.stretto.planner.subquery.Forms;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values of a statement's question marks. */
public final class Parameters {
  private final List<Failure.Position> places;
  private final @Nullable List<Expr> values;
  private final Map<Integer, Type> expected = new HashMap<>();

  private Parameters(List<Failure.Position> places, @Nullable List<Expr> values) {
    this.places = places;
    this.values = values;
  }

  public static Parameters none() {
    return new Parameters(List.of(), List.of());
  }

  public static Parameters of(String sql, List<Expr> values) {
    List<Failure.Position> places = StatementParser.parameterPlaces(sql);
    if (places.size() != values.size()) {
      throw new StrettoException(
          ErrorCode.SYNTAX_ERROR,
          "Incorrect number of parameters: expected "
              + places.size()
              + " but found "
              + values.size());
    }
    return new Parameters(places, values);
  }

  /** For describing a statement: each parameter is a NULL that takes the type its place needs. */
  public static Parameters unbound(String sql) {
    return new Parameters(StatementParser.parameterPlaces(sql), null);
  }

  public int count() {
    return places.size();
  }

  public Type expectedType(int position) {
    return expected.getOrDefault(position, Type.UNKNOWN);
  }

  Expr value(Parameter parameter) {
    if (values == null) {
      return Forms.nullOf(Type.UNKNOWN);
    }
    int position = position(parameter);
    if (position < 0) {
      throw Errors.invalid(parameter, "No value was given for this parameter");
    }
    return values.get(position);
  }

  /** In the text. The parser's own numbers put a WITH clause last, for one. */
  private int position(Parameter parameter) {
    NodeLocation place = parameter.getLocation().orElseThrow();
    return Collections.binarySearch(
        places,
        new Failure.Position(place.getLineNumber(), place.getColumnNumber()),
        Comparator.comparingInt(Failure.Position::line).thenComparingInt(Failure.Position::column));
  }

  /** Notes the types that the operands, where they are parameters, were coerced to. */
  void observe(List<? extends Expression> operands, List<Expr> coerced) {
    for (int i = 0; values == null && i < Math.min(operands.size(), coerced.size()); i++) {
      if (operands.get(i) instanceof Parameter parameter) {
        expected.put(position(parameter), coerced.get(i).type());
      }
    }
  }
}
