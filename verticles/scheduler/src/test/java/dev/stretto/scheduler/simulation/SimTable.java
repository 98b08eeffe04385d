package dev.stretto.scheduler.simulation;

import dev.stretto.model.id.SourceId;
import dev.stretto.scheduler.cluster.Locality;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A table that exists only as splits.
 *
 * @param listedAtOnce the most splits that one call to its listing gives
 * @param listingMillis how long each such call takes
 */
public record SimTable(
    int splits,
    long splitWeight,
    long rowsPerSplit,
    int listedAtOnce,
    long listingMillis,
    IntFunction<Locality> locality) {

  public static SimTable of(int splits, long splitWeight) {
    return new SimTable(splits, splitWeight, 100, Integer.MAX_VALUE, 0, split -> Locality.ANYWHERE);
  }

  SimTable withRows(long rows) {
    return new SimTable(splits, splitWeight, rows, listedAtOnce, listingMillis, locality);
  }

  SimTable listed(int atOnce, long millis) {
    return new SimTable(splits, splitWeight, rowsPerSplit, atOnce, millis, locality);
  }

  SimTable lying(IntFunction<Locality> where) {
    return new SimTable(splits, splitWeight, rowsPerSplit, listedAtOnce, listingMillis, where);
  }

  Rows read(SourceId scan, int split) {
    long checksum = new SplittableRandom(((long) scan.value() << 32) + split).nextLong();
    return rowsPerSplit == 0 ? Rows.NONE : Rows.of(rowsPerSplit, checksum);
  }

  Rows readAll(SourceId scan) {
    return IntStream.range(0, splits)
        .mapToObj(split -> read(scan, split))
        .reduce(Rows.NONE, Rows::plus);
  }
}
