package dev.stretto.engine.function.library.eval;

import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Percentiles and histograms of values that have weights. */
public final class WeightedValues {
  private WeightedValues() {}

  /** The first position, from one, at which the running weight passes the fraction of the total. */
  public static int position(String joinedWeights, double fraction) {
    long[] weights = Arguments.longs(joinedWeights).toArray();
    Arguments.require(
        Arrays.stream(weights).allMatch(weight -> weight > 0), "percentile weight must be > 0");
    double remaining = fraction * Arrays.stream(weights).asDoubleStream().sum();
    int position = 0;
    while (position < weights.length && remaining >= 0) {
      remaining -= weights[position++];
    }
    return position;
  }

  /**
   * Joins the closest neighbours until few enough are left. Takes and gives values and weights in
   * turn.
   */
  public static List<String> histogram(String joinedPoints, long buckets) {
    Arguments.require(buckets >= 2, "numeric_histogram bucket count must be greater than one");
    NavigableMap<Double, Double> weights = new TreeMap<>();
    for (Iterator<String> next = Splitter.on(',').split(joinedPoints).iterator();
        next.hasNext(); ) {
      weights.merge(
          Arguments.floating(next.next()) + 0.0, Arguments.floating(next.next()), Double::sum);
    }
    Queue<Gap> gaps =
        new PriorityQueue<>(
            Comparator.comparingDouble(Gap::cost).thenComparing(gap -> gap.left().getKey()));
    weights
        .keySet()
        .forEach(value -> addGap(gaps, weights.floorEntry(value), weights.higherEntry(value)));
    while (weights.size() > buckets) {
      Gap gap = gaps.remove();
      if (weights.entrySet().containsAll(List.of(gap.left(), gap.right()))) {
        weights.remove(gap.left().getKey());
        weights.remove(gap.right().getKey());
        double center = gap.center();
        weights.merge(center, gap.weight(), Double::sum);
        addGap(gaps, weights.lowerEntry(center), weights.floorEntry(center));
        addGap(gaps, weights.floorEntry(center), weights.higherEntry(center));
      }
    }
    return weights.entrySet().stream()
        .flatMap(point -> Stream.of(point.getKey(), point.getValue()))
        .map(String::valueOf)
        .toList();
  }

  private static void addGap(
      Queue<Gap> gaps,
      Map.@Nullable Entry<Double, Double> left,
      Map.@Nullable Entry<Double, Double> right) {
    if (left != null && right != null) {
      gaps.add(new Gap(left, right));
    }
  }

  private record Gap(Map.Entry<Double, Double> left, Map.Entry<Double, Double> right) {
    double weight() {
      return left.getValue() + right.getValue();
    }

    double center() {
      return (left.getKey() * left.getValue() + right.getKey() * right.getValue()) / weight();
    }

    /** How much joining the two would add to the squared distances from the centers. */
    double cost() {
      double width = right.getKey() - left.getKey();
      return weight()
          * (width * width)
          * (left.getValue() * right.getValue() / (weight() * weight()));
    }
  }
}
