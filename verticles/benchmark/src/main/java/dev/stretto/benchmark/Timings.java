package dev.stretto.benchmark;

import java.util.ArrayList;
import java.util.List;

/** Durations of repeated runs, in milliseconds. */
final class Timings {
  interface Action {
    void run() throws Exception;
  }

  private final List<Double> millis = new ArrayList<>();

  static Timings of(int warmups, int runs, Action action) throws Exception {
    for (int run = 0; run < warmups; run++) {
      action.run();
    }
    Timings timings = new Timings();
    for (int run = 0; run < runs; run++) {
      timings.time(action);
    }
    return timings;
  }

  void time(Action action) throws Exception {
    long start = System.nanoTime();
    action.run();
    millis.add((System.nanoTime() - start) / 1e6);
  }

  double median() {
    return percentile(50);
  }

  double percentile(int percent) {
    return millis.stream().sorted().toList().get((millis.size() - 1) * percent / 100);
  }
}
