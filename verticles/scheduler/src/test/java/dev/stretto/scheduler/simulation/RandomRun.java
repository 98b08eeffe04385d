package dev.stretto.scheduler.simulation;

import dev.stretto.model.error.ErrorCode;
import dev.stretto.model.error.Failure;
import dev.stretto.model.id.AttemptId;
import dev.stretto.model.id.QueryId;
import dev.stretto.model.settings.ByteSize;
import dev.stretto.model.settings.SchedulerSettings;
import dev.stretto.model.task.TaskSpec;
import dev.stretto.model.task.TaskSpec.Room;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** One seed's story: a cluster, some queries, and what goes wrong. */
final class RandomRun {
  private static final int FAULTS_WITHIN_MILLIS = 2_500;

  /** Longer than any freeze or cut. */
  private static final int FAULTS_OVER_MILLIS = FAULTS_WITHIN_MILLIS + 15_000;

  private final World world;
  private final Random random;
  private final List<SimWorker> workers = new ArrayList<>();
  private final List<SimClient> clients = new ArrayList<>();
  private final Map<QueryId, Fate> doomed = new HashMap<>();
  private int mishapsLeft;
  private boolean disturbed;
  private boolean clusterDies;

  private RandomRun(long seed, Sabotage sabotage) {
    this.world = new World(seed, settings(seed), sabotage);
    this.random = world.random();
  }

  /** Throws if an invariant is broken. Gives the clients, for a look at what the run covered. */
  static List<SimClient> play(long seed, Sabotage sabotage) {
    try {
      return new RandomRun(seed, sabotage).play();
    } catch (AssertionError | RuntimeException broken) {
      throw new AssertionError(
          "Replay with -Dstretto.simulation.seed=" + seed + ": " + broken.getMessage(), broken);
    }
  }

  /** Small limits, so that small queries meet them. */
  private static SchedulerSettings settings(long seed) {
    SchedulerSettings usual = SchedulerSettings.defaults();
    return new SchedulerSettings(
        usual.workerLease(),
        usual.noWorkersWait(),
        (int) (seed % 3),
        usual.taskRetries(),
        usual.sectionRetries(),
        usual.crashLimit(),
        Duration.ofMillis(seed % 5 < 2 ? 200 : 2_000),
        usual.maxBatch(),
        seed % 7 < 3 ? ByteSize.of("50kB") : usual.maxBacklog(),
        seed % 2 == 0 ? new ByteSize(2 * World.PAGE_BYTES) : usual.heldResults(),
        seed % 11 < 4 ? ByteSize.of("100kB") : usual.keptOutput(),
        ByteSize.of("100kB"));
  }

  private List<SimClient> play() {
    for (int count = 1 + random.nextInt(5); count > 0; count--) {
      addWorker();
    }
    world.setFates(this::fateOf);
    int queries = 1 + random.nextInt(3);
    for (int query = 0; query < queries; query++) {
      world.after(random.nextInt(500), this::submit);
    }
    if (random.nextInt(5) > 0) {
      planTrouble();
    }
    world.runUntil(
        () -> clients.size() == queries && clients.stream().allMatch(SimClient::hasEnded));
    for (SimClient client : clients) {
      world.referee().checkEnded(client);
      world
          .referee()
          .require(
              client.failure() == null || isJustified(client),
              () -> client.id() + " failed for no good reason: " + client.failure());
    }
    if (disturbed) {
      world.runUntil(() -> world.clock().now() > FAULTS_OVER_MILLIS);
    }
    world.checkAllCameBack();
    return clients;
  }

  private void addWorker() {
    if (!clusterDies) {
      workers.add(world.addWorker(1 + random.nextInt(4), "rack" + random.nextInt(2)));
    }
  }

  private void submit() {
    Map<String, String> properties =
        Map.of(
            "execution_policy", List.of("all-at-once", "phased", "adaptive").get(random.nextInt(3)),
            "max_stage_count_for_eager_scheduling", "3",
            "max_concurrent_materializations", Integer.toString(1 + random.nextInt(3)),
            "hash_partition_count", Integer.toString(random.nextInt(5)));
    SimClient client = world.submit(RandomPlans.next(random, world.plans()), properties);
    clients.add(client.pausing(random.nextInt(4) == 0 ? random.nextInt(400) : 0));
    switch (random.nextInt(40)) {
      case 0, 1 -> world.after(random.nextInt(1_000), client::cancel);
      case 2 -> doomed.put(client.id(), Fate.fails(ErrorCode.DIVISION_BY_ZERO));
      case 3 -> doomed.put(client.id(), Fate.fails(ErrorCode.GENERIC_INTERNAL_ERROR));
      case 4 -> doomed.put(client.id(), Fate.crash());
      default -> {}
    }
  }

  private void planTrouble() {
    disturbed = true;
    world.network().setFaultRate(random.nextBoolean() ? 0 : 0.1 * random.nextDouble());
    mishapsLeft = random.nextInt(3);
    for (int faults = random.nextInt(4); faults > 0; faults--) {
      world.after(random.nextInt(FAULTS_WITHIN_MILLIS), this::strike);
    }
  }

  private void strike() {
    SimWorker victim = workers.get(random.nextInt(workers.size()));
    long lasting = random.nextInt(15_000);
    switch (random.nextInt(13)) {
      case 0, 1, 2 -> replace(victim::kill);
      case 3 -> replace(victim::vanish);
      case 4 -> replace(victim::drain);
      case 5 -> victim.freeze(lasting);
      case 6 -> victim.cutOff(lasting);
      case 7 -> victim.slowDown(30);
      case 8 -> victim.forgetTasks();
      case 9 -> world.coordinatorProcess().freeze(lasting);
      case 10 -> addWorker();
      case 11 -> shareWithACoordinatorThatDies(lasting);
      default -> {
        workers.forEach(SimWorker::kill);
        clusterDies |= random.nextBoolean();
        world.after(random.nextInt(5_000), this::addWorker);
      }
    }
  }

  /** Its tasks hold slots until the workers reap them. */
  private void shareWithACoordinatorThatDies(long lifetime) {
    for (SimWorker worker : workers) {
      worker.lendToOthers(1 + random.nextInt(worker.slots()));
      world.after(lifetime, () -> worker.lendToOthers(0));
    }
  }

  private void replace(Runnable removal) {
    removal.run();
    if (workers.stream().noneMatch(SimWorker::isInService) || random.nextBoolean()) {
      world.after(random.nextInt(5_000), this::addWorker);
    }
  }

  private Fate fateOf(TaskSpec spec) {
    AttemptId id = spec.attempt();
    if (doomed.containsKey(id.query()) && id.stage().value() == 0 && id.task() == 0) {
      return doomed.get(id.query());
    }
    if (mishapsLeft > 0 && random.nextInt(10) == 0) {
      mishapsLeft--;
      boolean outOfMemory = spec.room() != Room.ALONE && random.nextBoolean();
      return Fate.fails(
          outOfMemory ? ErrorCode.EXCEEDED_LOCAL_MEMORY_LIMIT : ErrorCode.REMOTE_TASK_ERROR);
    }
    return Fate.takes(3 + random.nextInt(300));
  }

  /** A query may fail only through its own fault, or as the documented limits say. */
  private boolean isJustified(SimClient client) {
    Failure failure = client.failure();
    Fate doom = doomed.get(client.id());
    boolean crasherAbout = doomed.values().stream().anyMatch(Fate::crashes);
    if (failure.message().contains("cannot be continued")) {
      return client.hasRows() && failure.retriable() && (disturbed || crasherAbout || doom != null);
    }
    return switch (failure.code()) {
      case USER_CANCELED -> client.wasCancelled();
      case NO_NODES_AVAILABLE ->
          clusterDies
              || crasherAbout
              || (world.losses().size() >= 2 && failure.message().contains("spared"));
      case REMOTE_HOST_GONE -> world.losses().size() >= SchedulerSettings.defaults().crashLimit();
      default ->
          doom != null
              && (failure.equals(doom.failure()) || (disturbed && isInternal(doom.failure())));
    };
  }

  private static boolean isInternal(Failure failure) {
    return failure != null && failure.code().kind() == ErrorCode.Kind.INTERNAL_ERROR;
  }
}
