package dev.stretto.engine.function.library;

import dev.stretto.engine.function.Chapter;
import java.util.List;

/** The chapters of scalar functions. Where a NULL fits several overloads, the earliest wins. */
public final class Library {
  private Library() {}

  public static List<Chapter> chapters() {
    return List.of(
        new MathFunctions(),
        new StatisticalFunctions(),
        new BitwiseFunctions(),
        new StringFunctions(),
        new RegexpFunctions(),
        new BinaryFunctions(),
        new DateTimeFunctions(),
        new DateTimeArithmetic(),
        new DateTimeFormats(),
        new DateTimeCasts(),
        new UrlFunctions(),
        new IpFunctions(),
        new JsonFunctions(),
        new JsonCasts(),
        new ArrayFunctions(),
        new ArraySetFunctions(),
        new SequenceFunctions(),
        new MapFunctions(),
        new LambdaFunctions(),
        new OtherFunctions(),
        new CollectionAggregates(),
        new ValueHashes(),
        new DistinctEstimates(),
        new Percentiles());
  }
}
