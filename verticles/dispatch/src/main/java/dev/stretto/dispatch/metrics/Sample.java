package dev.stretto.dispatch.metrics;

import java.util.List;

/** One figure at the moment of a scrape. Labels are names and values in turn. */
record Sample(Kind kind, String name, String help, double value, long count, List<String> labels) {
  enum Kind {
    GAUGE,
    COUNTER,
    TIMER
  }

  static Sample gauge(String name, String help, double value, String... labels) {
    return new Sample(Kind.GAUGE, name, help, value, 0, List.of(labels));
  }

  static Sample counter(String name, String help, double value, String... labels) {
    return new Sample(Kind.COUNTER, name, help, value, 0, List.of(labels));
  }

  static Sample timer(String name, String help, long totalMillis, long count) {
    return new Sample(Kind.TIMER, name, help, totalMillis, count, List.of());
  }
}
