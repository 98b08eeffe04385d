package dev.stretto.scheduler.simulation;

import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Limit;
import dev.stretto.model.plan.QueryPlan;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.plan.Stage.Distribution;
import dev.stretto.model.table.SplitGroup.Affinity;
import dev.stretto.scheduler.cluster.Locality;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** Random trees of stages, with every distribution, and with some stages read twice. */
final class RandomPlans {
  private static final int BUCKETS = 4;
  private static final long MEGABYTE = 1 << 20;

  private final Random random;
  private final PlanBuilder plans;
  private final List<Stage> shareable = new ArrayList<>();

  private RandomPlans(Random random, PlanBuilder plans) {
    this.random = random;
    this.plans = plans;
  }

  static QueryPlan next(Random random, PlanBuilder plans) {
    RandomPlans maker = new RandomPlans(random, plans);
    int depth = random.nextInt(4);
    if (random.nextInt(8) == 0) {
      plans.stage(Distribution.SCALED, plans.write(plans.read(maker.producer(depth, 1))));
    } else {
      maker.stage(depth, 1, false);
    }
    return plans.plan();
  }

  private Stage producer(int depth, int buckets) {
    Optional<Stage> shared =
        shareable.stream().filter(stage -> stage.output().buckets() == buckets).findFirst();
    if (shared.isPresent() && random.nextInt(4) == 0) {
      return shared.get();
    }
    Stage stage = stage(depth - 1, buckets, random.nextInt(3) == 0);
    if (stage.materialized()) {
      shareable.add(stage);
    }
    return stage;
  }

  private Stage stage(int depth, int buckets, boolean materialized) {
    Distribution distribution = distribution(depth);
    PlanNode fragment = fragment(distribution, depth);
    boolean repeatable = !(fragment instanceof Limit) && random.nextInt(4) > 0;
    return plans.stage(distribution, fragment, buckets, materialized, repeatable);
  }

  private Distribution distribution(int depth) {
    return depth <= 0
        ? pick(Distribution.SOURCE, Distribution.SOURCE, Distribution.GROUPED, Distribution.WIDE)
        : pick(Distribution.SOURCE, Distribution.PARTITIONED, Distribution.SINGLE);
  }

  private PlanNode fragment(Distribution distribution, int depth) {
    return switch (distribution) {
      case WIDE -> plans.aggregate(plans.scan(table()));
      case SOURCE -> withBroadcast(scans(), depth);
      case GROUPED -> {
        SimTable table = table();
        yield plans.join(plans.groupedScan(table), plans.groupedScan(table));
      }
      case PARTITIONED -> partitioned(depth);
      case SINGLE -> single(depth);
      case SCALED -> throw new IllegalArgumentException("Only a root stage writes");
    };
  }

  private PlanNode scans() {
    PlanNode scan = plans.scan(table());
    return switch (random.nextInt(6)) {
      case 0 -> plans.union(scan, plans.scan(table()));
      case 1 -> plans.join(scan, plans.replicatedScan(table()));
      default -> scan;
    };
  }

  private PlanNode partitioned(int depth) {
    PlanNode first = plans.read(producer(depth, BUCKETS));
    return switch (random.nextInt(4)) {
      case 0 -> plans.aggregate(first);
      case 1 -> plans.union(first, plans.read(producer(depth, BUCKETS)));
      case 2 -> withBroadcast(first, depth);
      default -> plans.join(first, plans.read(producer(depth, BUCKETS)));
    };
  }

  private PlanNode single(int depth) {
    PlanNode gathered = plans.read(producer(depth, 1));
    return switch (random.nextInt(4)) {
      case 0 -> plans.limit(gathered);
      case 1 -> plans.aggregate(gathered);
      case 2 -> withBroadcast(gathered, depth);
      default -> gathered;
    };
  }

  private PlanNode withBroadcast(PlanNode probe, int depth) {
    return depth <= 0 ? probe : plans.join(probe, plans.broadcast(producer(depth, 1)));
  }

  private SimTable table() {
    SimTable table =
        SimTable.of(
                pick(0, 1, 2, 3, 5, 8, 13, 24), pick(0L, MEGABYTE, 40 * MEGABYTE, 200 * MEGABYTE))
            .withRows(pick(0L, 1L, 1L, 20L, 20L, 100L, 100L, 100L));
    return switch (random.nextInt(8)) {
      case 0 -> table.listed(1 + random.nextInt(4), random.nextInt(300));
      case 1 -> table.lying(split -> new Locality(Affinity.SOFT, List.of("w" + split % 3)));
      case 2 -> table.lying(split -> new Locality(Affinity.HARD, List.of(SimWorker.HOST)));
      default -> table;
    };
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
