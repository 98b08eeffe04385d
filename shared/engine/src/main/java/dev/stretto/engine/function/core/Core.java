package dev.stretto.engine.function.core;

import dev.stretto.engine.function.Chapter;
import java.util.List;

/** The chapters of SQL's own operators, casts, aggregates and window functions. */
public final class Core {
  private Core() {}

  public static List<Chapter> chapters() {
    return List.of(
        new Logic(),
        new Negations(),
        new Comparisons(),
        new NestedComparisons(),
        new Arithmetic(),
        new DecimalArithmetic(),
        new NumberCasts(),
        new TextCasts(),
        new NestedCasts(),
        new GeneralAggregates(),
        new Sums(),
        new StatisticalAggregates(),
        new ShapeAggregates(),
        new WindowFunctions());
  }
}
