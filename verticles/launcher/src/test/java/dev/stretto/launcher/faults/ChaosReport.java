package dev.stretto.launcher.faults;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What a chaos run did and saw. */
final class ChaosReport {
  private static final class Tally {
    int faults;
    int hit;
    final List<Long> detections = new ArrayList<>();
  }

  private final Map<Fault, Tally> tallies = new EnumMap<>(Fault.class);
  private final List<String> losses = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private int queries;
  private int retries;

  void struck(Fault fault, int queriesHit) {
    tally(fault).faults++;
    tally(fault).hit += queriesHit;
  }

  void detected(Fault fault, long millis) {
    tally(fault).detections.add(millis);
  }

  void ran(long furtherAttempts) {
    queries++;
    retries += (int) furtherAttempts;
  }

  void lostWorker(String query, long undisturbed, long disturbed, long detection) {
    losses.add(
        "%s alone: %d ms undisturbed; losing one of three workers added %d ms; detection took %d ms"
            .formatted(query, undisturbed, disturbed - undisturbed, detection));
  }

  void problem(String description) {
    problems.add(description);
    System.out.println(description);
  }

  int queriesHit() {
    return tallies.values().stream().mapToInt(tally -> tally.hit).sum();
  }

  List<String> problems() {
    return problems;
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%d queries, %d hit by a fault, %d further task attempts, %d problems"
            .formatted(queries, queriesHit(), retries, problems.size()));
    tallies.forEach(
        (fault, tally) ->
            lines.add(
                "%-12s %3d times, %3d queries hit, noticed after (ms) %s"
                    .formatted(fault, tally.faults, tally.hit, tally.detections)));
    lines.addAll(losses);
    return String.join("\n", lines);
  }

  private Tally tally(Fault fault) {
    return tallies.computeIfAbsent(fault, unused -> new Tally());
  }
}
