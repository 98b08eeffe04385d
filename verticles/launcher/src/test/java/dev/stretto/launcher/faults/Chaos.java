package dev.stretto.launcher.faults;

import com.fasterxml.jackson.databind.JsonNode;
import dev.stretto.benchmark.Suites;
import dev.stretto.launcher.JsonRows;
import dev.stretto.launcher.NodeProcess;
import dev.stretto.launcher.TestCluster;
import dev.stretto.launcher.client.ClientSession;
import dev.stretto.launcher.client.Result;
import dev.stretto.launcher.faults.ProcessCluster.Coordinator;
import dev.stretto.launcher.faults.ProcessCluster.Worker;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs TPC-H on a coordinator and three workers, and strikes a worker when it is given a task. The
 * seed decides the queries, their session properties, the victim and the task.
 */
final class Chaos {
  private static final int WORKERS = 3;
  private static final int LONGEST_PAUSE_MILLIS = 4_000;
  private static final Map<String, List<String>> PROPERTIES =
      new TreeMap<>(
          Map.of(
              "join_distribution_type", List.of("AUTOMATIC", "PARTITIONED", "BROADCAST"),
              "execution_policy", List.of("adaptive", "phased", "all-at-once"),
              "exchange_materialization_strategy", List.of("NONE", "ALL")));

  private record Run(Suites.Query query, Result result, long millis) {}

  /** Times are the epoch's milliseconds, as in status events. */
  private record Blow(long at, CompletableFuture<JsonNode> noticed, NodeProcess successor) {
    long detectionMillis() {
      return noticed.join().path("time").asLong() - at;
    }
  }

  private final ProcessCluster cluster;
  private final Coordinator coordinator;
  private final Observer observer;
  private final List<Worker> workers;
  private final Random random;
  private final Map<String, Result> undisturbed = new ConcurrentHashMap<>();
  private final ChaosReport report = new ChaosReport();

  Chaos(ProcessCluster cluster, Path data, long seed) throws Exception {
    this.cluster = cluster;
    random = new Random(seed);
    coordinator = cluster.startCoordinator("--data=" + data);
    observer = coordinator.observer();
    workers = cluster.startWorkers(WORKERS);
    observer.awaitWorkers(WORKERS);
  }

  ChaosReport report() {
    return report;
  }

  /** Strikes while that many queries run, and restores the cluster. May hit none of them. */
  void round(Fault fault, int queryCount) throws Exception {
    List<Suites.Query> queries = new ArrayList<>(Suites.tpch());
    Collections.shuffle(queries, random);
    List<Suites.Query> chosen = queries.subList(0, queryCount);
    chosen.stream()
        .map(query -> cluster.inBackground(() -> expected(query)))
        .toList()
        .forEach(CompletableFuture::join);
    Worker victim = workers.get(random.nextInt(WORKERS));
    CompletableFuture<JsonNode> cue =
        cue(victim, (queryCount + 1) / 2, 1 + random.nextInt(queryCount));
    List<CompletableFuture<Run>> runs =
        chosen.stream().map(query -> start(query, randomSession())).toList();
    disturb(fault, victim, cue, runs);
  }

  /** Times one query on default settings, with and without the loss of a worker. */
  void timeLoss(Suites.Query query) throws Exception {
    expected(query);
    long usual =
        Stream.generate(() -> start(query, session()).join().millis())
            .limit(3)
            .sorted()
            .toList()
            .get(1);
    Worker victim = workers.get(random.nextInt(WORKERS));
    CompletableFuture<JsonNode> cue = cue(victim, 1, 2);
    CompletableFuture<Run> run = start(query, session());
    disturb(Fault.KILL, victim, cue, List.of(run))
        .ifPresent(
            blow ->
                report.lostWorker(
                    query.name(), usual, run.join().millis(), blow.detectionMillis()));
  }

  /** Fires at the victim's nth task event after it has had tasks of that many queries. */
  private CompletableFuture<JsonNode> cue(Worker victim, int queries, int nth) {
    Set<JsonNode> seen = new HashSet<>();
    AtomicInteger left = new AtomicInteger(nth);
    return observer.next(
        event -> {
          if (!Observer.isLiveTaskOn(victim.id(), event)) {
            return false;
          }
          seen.add(event.path("queryId"));
          return seen.size() >= queries && left.decrementAndGet() == 0;
        });
  }

  private Optional<Blow> disturb(
      Fault fault,
      Worker victim,
      CompletableFuture<JsonNode> cue,
      List<CompletableFuture<Run>> runs)
      throws Exception {
    int exchangePort = exchangePort(victim);
    CompletableFuture<Void> ended =
        CompletableFuture.allOf(runs.toArray(CompletableFuture<?>[]::new))
            .exceptionally(failed -> null);
    CompletableFuture.anyOf(cue, ended).join();
    if (cue.cancel(false)) {
      runs.forEach(run -> check(run, "no fault"));
      return Optional.empty();
    }
    Blow blow = strike(fault, victim, exchangePort);
    long hit =
        runs.stream()
            .map(run -> check(run, fault + " of " + victim.id()))
            .filter(attempts -> wasHit(attempts, victim, blow))
            .count();
    report.struck(fault, (int) hit);
    restore(fault, victim, blow);
    return Optional.of(blow);
  }

  /** The victim had an attempt that had not ended when the blow fell, or that had to run again. */
  private static boolean wasHit(List<JsonNode> attempts, Worker victim, Blow blow) {
    Set<String> runAgain =
        attempts.stream()
            .filter(attempt -> attempt.path("attempt").asInt() > 0)
            .filter(attempt -> attempt.path("createdAt").asLong() > blow.at())
            .map(Chaos::taskOf)
            .collect(Collectors.toSet());
    return attempts.stream()
        .filter(attempt -> attempt.path("node").asText().equals(victim.id()))
        .anyMatch(
            attempt ->
                attempt.path("endedAt").asLong() > blow.at() || runAgain.contains(taskOf(attempt)));
  }

  private static String taskOf(JsonNode attempt) {
    return attempt.required("stage") + "." + attempt.required("id");
  }

  private Blow strike(Fault fault, Worker victim, int exchangePort) throws Exception {
    NodeProcess process = victim.process();
    CompletableFuture<JsonNode> noticed =
        observer.next(event -> Observer.isGone(victim.id(), event));
    switch (fault) {
      case KILL, RESTART -> process.close();
      case FREEZE, PAUSE -> process.signal("STOP");
      case DRAIN -> process.signal("TERM");
      case DRAIN_BY_PUT -> coordinator.drain(victim);
    }
    long at = System.currentTimeMillis();
    if (fault == Fault.RESTART) {
      String clusterPort = "--cluster-port=" + victim.clusterPort();
      return new Blow(
          at,
          noticed,
          cluster.launchWorker(clusterPort, "--set=cluster.exchange_port=" + exchangePort));
    }
    if (fault == Fault.FREEZE) {
      noticed.join();
      process.signal("CONT");
    } else if (fault == Fault.PAUSE) {
      noticed
          .completeOnTimeout(null, random.nextInt(LONGEST_PAUSE_MILLIS), TimeUnit.MILLISECONDS)
          .join();
      process.signal("CONT");
    }
    return new Blow(at, noticed, process);
  }

  private void restore(Fault fault, Worker victim, Blow blow) throws Exception {
    if (fault != Fault.PAUSE) {
      report.detected(fault, blow.detectionMillis());
    }
    if (fault == Fault.DRAIN || fault == Fault.DRAIN_BY_PUT) {
      victim.process().awaitExit();
    }
    if (fault != Fault.FREEZE && fault != Fault.PAUSE) {
      NodeProcess successor = fault == Fault.RESTART ? blow.successor() : cluster.launchWorker();
      workers.set(workers.indexOf(victim), Worker.started(successor));
    }
    observer.awaitWorkers(WORKERS);
    observer.awaitIdle();
    List<String> serving = observer.workerIds();
    for (int seat = 0; seat < WORKERS; seat++) {
      workers.set(seat, workers.get(seat).current(serving));
    }
  }

  private int exchangePort(Worker worker) {
    return observer.workers().stream()
        .filter(node -> node.path("id").asText().equals(worker.id()))
        .mapToInt(node -> URI.create(node.path("uri").asText()).getPort())
        .findAny()
        .orElse(0);
  }

  /** Gives the query's attempts, if it had the right answer. */
  private List<JsonNode> check(CompletableFuture<Run> pending, String circumstance) {
    try {
      Run run = pending.join();
      List<JsonNode> attempts = observer.attempts(run.result().queryId());
      report.ran(attempts.stream().filter(attempt -> attempt.path("attempt").asInt() > 0).count());
      if (JsonRows.same(expected(run.query()).rows(), run.result().rows(), true)) {
        return attempts;
      }
      report.problem(
          "With %s, %s was wrong: %s".formatted(circumstance, run.query().name(), run.result()));
    } catch (CompletionException failed) {
      report.problem(
          "With %s, a query failed or hung: %s".formatted(circumstance, failed.getCause()));
      System.out.println(observer.get("/v1/query?state=RUNNING"));
    }
    return List.of();
  }

  private CompletableFuture<Run> start(Suites.Query query, ClientSession session) {
    return cluster.inBackground(
        () -> {
          long began = System.nanoTime();
          Result result = coordinator.client().query(query.sql(), session);
          return new Run(query, result, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
        });
  }

  private Result expected(Suites.Query query) {
    return undisturbed.computeIfAbsent(
        query.name(),
        name ->
            coordinator
                .client()
                .query(query.sql(), session().property("single_task_max_size", "64MB")));
  }

  private ClientSession randomSession() {
    ClientSession session = session();
    if (random.nextBoolean()) {
      PROPERTIES.forEach(
          (name, values) -> session.property(name, values.get(random.nextInt(values.size()))));
    }
    return session;
  }

  private static ClientSession session() {
    return TestCluster.distributedSession().catalog("files").schema("default");
  }
}
