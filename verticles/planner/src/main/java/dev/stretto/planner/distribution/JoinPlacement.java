package dev.stretto.planner.distribution;

import dev.stretto.model.plan.Expr.Literal;
import dev.stretto.model.plan.Expr.Symbol;
import dev.stretto.model.plan.PlanNode;
import dev.stretto.model.plan.PlanNode.Aggregate;
import dev.stretto.model.plan.PlanNode.Join;
import dev.stretto.model.plan.PlanNode.JoinKey;
import dev.stretto.model.plan.PlanNode.JoinKind;
import dev.stretto.model.plan.PlanNode.RemoteSource;
import dev.stretto.model.plan.PlanNode.Scan;
import dev.stretto.model.plan.Plans;
import dev.stretto.model.plan.Stage;
import dev.stretto.model.session.Session;
import dev.stretto.model.session.SessionProperties;
import dev.stretto.model.session.SessionProperties.JoinDistribution;
import dev.stretto.model.session.SessionProperties.Materialization;
import dev.stretto.planner.distribution.Exchanges.Use;
import dev.stretto.planner.distribution.Part.Spread;
import dev.stretto.planner.optimizer.Estimator;
import dev.stretto.planner.optimizer.JoinCost;
import dev.stretto.planner.optimizer.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Chooses the cheapest way to bring a join's matching rows together. */
final class JoinPlacement {
  private record Option(double cost, Supplier<Part> part) {}

  /** A logical join, which estimates are made of, and its placed inputs. */
  private record Sides(Join join, Part left, Part right) {
    Sides flipped() {
      return new Sides(join.flipped(), right, left);
    }

    double work() {
      return JoinCost.build(right.size()) + JoinCost.probe(left.size(), right.size());
    }
  }

  private final JoinDistribution asked;
  private final boolean materializes;
  private final Estimator estimator;
  private final Sizing sizing;
  private final Exchanges exchanges;
  private final AggregatePlacement aggregates;
  private final JoinFilters filters;
  private final Names names;

  JoinPlacement(
      Session session,
      Estimator estimator,
      Sizing sizing,
      Exchanges exchanges,
      AggregatePlacement aggregates,
      Names names) {
    asked = session.get(SessionProperties.JOIN_DISTRIBUTION_TYPE);
    materializes =
        session.get(SessionProperties.EXCHANGE_MATERIALIZATION_STRATEGY) != Materialization.NONE;
    this.estimator = estimator;
    this.sizing = sizing;
    this.exchanges = exchanges;
    this.aggregates = aggregates;
    this.filters = new JoinFilters(session, estimator, sizing);
    this.names = names;
  }

  Part place(Join join, Part left, Part right) {
    Sides given = new Sides(join, left, right);
    if (left.isOneTask() && right.isOneTask()) {
      boolean anywhere = left.spread() == Spread.ANYWHERE && right.spread() == Spread.ANYWHERE;
      return joined(
          given,
          Part.of(left.node(), left.size(), anywhere ? Spread.ANYWHERE : Spread.SINGLE),
          right.node());
    }
    return linedUp(given)
        .orElseGet(
            () ->
                options(given)
                    .min(Comparator.comparingDouble(Option::cost))
                    .orElseThrow()
                    .part()
                    .get());
  }

  private Stream<Option> options(Sides given) {
    Sides fewer = withFewerDuplicates(withFewerDuplicates(given).flipped()).flipped();
    double reducing =
        reducingCost(given.left(), fewer.left()) + reducingCost(given.right(), fewer.right());
    return reducing == 0
        ? optionsAsTheyAre(given).stream()
        : Stream.concat(
            optionsAsTheyAre(fewer).stream()
                .map(option -> new Option(option.cost() + reducing, option.part())),
            optionsAsTheyAre(given).stream());
  }

  private static double reducingCost(Part before, Part after) {
    return before.size().equals(after.size())
        ? 0
        : JoinCost.probe(before.size(), after.size()) + JoinCost.build(after.size());
  }

  private List<Option> optionsAsTheyAre(Sides sides) {
    boolean hasKeys = !sides.join().keys().isEmpty();
    List<Option> options = new ArrayList<>();
    if (asked != JoinDistribution.PARTITIONED || !hasKeys) {
      broadcast(sides).ifPresent(options::add);
      broadcast(sides.flipped()).ifPresent(options::add);
    }
    if (hasKeys && (asked != JoinDistribution.BROADCAST || options.isEmpty())) {
      options.add(partitioned(sides));
    }
    boolean small = sizing.isSmall(sides.left().size()) && sizing.isSmall(sides.right().size());
    if (options.isEmpty() || (small && asked == JoinDistribution.AUTOMATIC)) {
      options.add(gathered(sides));
    }
    return options;
  }

  /** A semi or anti join only asks whether a row exists, so duplicates need not travel. */
  private Sides withFewerDuplicates(Sides sides) {
    Join join = sides.join();
    boolean asksExistence = join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI;
    boolean staysPut = sides.right().isOneTask() || sides.right().spread() == Spread.PARTITIONED;
    if (!asksExistence || staysPut || join.right().outputs().isEmpty()) {
      return sides;
    }
    return aggregates
        .reduce(new Aggregate(join.right(), join.right().outputs(), List.of(), true), sides.right())
        .map(reduced -> new Sides(join, sides.left(), reduced))
        .orElse(sides);
  }

  private Optional<Part> linedUp(Sides sides) {
    for (Partitioning left : sides.left().partitionings()) {
      for (Partitioning right : sides.right().partitionings()) {
        if (left.linesUpWith(right, sides.join().keys())) {
          return Optional.of(
              joined(sides, sides.left().relyingOn(left.merge(right)), sides.right().node()));
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Option> broadcast(Sides sides) {
    Part build = sides.right();
    boolean fits =
        asked == JoinDistribution.BROADCAST
            || sides.join().keys().isEmpty()
            || sizing.canBroadcast(build.size());
    if (!sides.join().kind().canReplicateRight() || sides.left().isOneTask() || !fits) {
      return Optional.empty();
    }
    return Optional.of(
        new Option(
            sizing.broadcastCost(build) + JoinCost.probe(sides.left().size(), build.size()),
            () -> joinedInEachTask(sides)));
  }

  private Part joinedInEachTask(Sides sides) {
    PlanNode build = replicated(sides);
    Part joined = joined(sides, sides.left(), build);
    // Replanning and dynamic filters expect what other stages send to stay on its side.
    boolean turns =
        sides.join().kind() == JoinKind.INNER
            && !sides.join().keys().isEmpty()
            && sides.left().spread() != Spread.PARTITIONED
            && build.find(RemoteSource.class).isEmpty()
            && sizing.isSmallerInEachTask(sides.left(), sides.right());
    return turns ? joined.computedAs(((Join) joined.node()).flipped()) : joined;
  }

  /** A node that gives every task all of the build side. */
  private PlanNode replicated(Sides sides) {
    Part build = sides.right();
    Use use = filters.buildUse(sides.join());
    if (filters.prunesPartitions(sides.join())) {
      return exchanges.replicate(build.once(), use);
    }
    boolean repeats =
        build.spread() == Spread.SOURCE
            && build.node().find(RemoteSource.class).isEmpty()
            && build.node().find(Aggregate.class).isEmpty()
            && Exchanges.isRepeatable(build.node())
            && sizing.isCheaperToRepeat(build, sides.left());
    return repeats
        ? Plans.rewriteLeaves(build.node(), Scan.class, scan -> scan.placed(true, null))
        : exchanges.replicate(build, use);
  }

  private Option gathered(Sides sides) {
    return new Option(
        sizing.gatherCost(sides.left())
            + sizing.gatherCost(sides.right())
            + sides.work() * sizing.tasks(),
        () -> {
          Part build = exchanges.gather(sides.right(), filters.buildUse(sides.join()));
          Part probe = exchanges.gather(sides.left(), Use.STREAM);
          return joined(sides, Part.of(probe.node(), probe.size(), Spread.SINGLE), build.node());
        });
  }

  /** A side that is already hashed by some of the keys stays, and the other follows it. */
  private Option partitioned(Sides sides) {
    Optional<List<JoinKey>> byLeft = hashedKeys(sides);
    Optional<List<JoinKey>> byRight = hashedKeys(sides.flipped());
    double moveLeft = sizing.shuffleCost(sides.left().size());
    double moveRight = sizing.shuffleCost(sides.right().size());
    if (byLeft.isPresent() && (byRight.isEmpty() || moveRight <= moveLeft)) {
      return new Option(
          moveRight + sides.work(),
          () ->
              hashJoined(
                  sides,
                  sides.left(),
                  exchanges.hash(
                      sides.right(),
                      column(byLeft.get(), JoinKey::right),
                      filters.buildUse(sides.join()))));
    }
    if (byRight.isPresent()) {
      return new Option(
          moveLeft + sides.work(),
          () ->
              hashJoined(
                  sides,
                  exchanges.hash(sides.left(), column(byRight.get(), JoinKey::right), Use.STREAM),
                  sides.right()));
    }
    double thinned =
        sizing.broadcastCost(sides.right()) + moveLeft * filters.matchingShare(sides.join());
    if (asked == JoinDistribution.AUTOMATIC
        && materializes
        && thinned < moveLeft / 2
        && !sides.join().kind().emitsUnmatchedLeft()
        && !sides.left().isOneTask()
        && sizing.canBroadcast(sides.right().size())) {
      return new Option(thinned + moveRight + sides.work(), () -> thinnedThenHashed(sides));
    }
    return new Option(
        moveLeft + moveRight + sides.work(),
        () -> {
          Part build =
              exchanges.hash(
                  sides.right(),
                  column(sides.join().keys(), JoinKey::right),
                  filters.buildUse(sides.join()));
          return hashJoined(
              sides,
              exchanges.hash(sides.left(), column(sides.join().keys(), JoinKey::left), Use.STREAM),
              build);
        });
  }

  /**
   * A small build side that must not be broadcast can still drop the probe rows that match nothing,
   * before they travel.
   */
  private Part thinnedThenHashed(Sides sides) {
    Join join = sides.join();
    List<Symbol> columns = sides.right().node().outputs();
    List<Symbol> copies = columns.stream().map(names::like).toList();
    List<Symbol> buildKeys = column(join.keys(), JoinKey::right);
    Stage build = exchanges.store(sides.right(), buildKeys, filters.buildUse(join).summaryKeys());
    List<JoinKey> keys =
        join.keys().stream()
            .map(
                key ->
                    new JoinKey(
                        key.left(), copies.get(columns.indexOf(key.right())), key.nullSafe()))
            .toList();
    PlanNode matching =
        new Join(
            JoinKind.SEMI,
            sides.left().node(),
            exchanges.read(build, copies, true, List.of()),
            keys,
            Literal.TRUE);
    Part probe =
        sides.left().under(matching, sides.left().size().times(filters.matchingShare(join)));
    return hashJoined(
        sides,
        exchanges.hash(probe, column(join.keys(), JoinKey::left), Use.STREAM),
        Exchanges.hashed(
            exchanges.read(build, columns, false, List.of()), sides.right().size(), buildKeys));
  }

  private static Optional<List<JoinKey>> hashedKeys(Sides sides) {
    return sides.left().partitionings().stream()
        .filter(Partitioning::isHashed)
        .flatMap(partitioning -> partitioning.leftKeysAmong(sides.join().keys()).stream())
        .findFirst();
  }

  private static List<Symbol> column(List<JoinKey> keys, Function<JoinKey, Symbol> side) {
    return keys.stream().map(side).toList();
  }

  private Part hashJoined(Sides sides, Part left, Part right) {
    return linedUp(new Sides(sides.join(), left, right)).orElseThrow();
  }

  private Part joined(Sides sides, Part probe, PlanNode build) {
    Join join =
        probe.spread() == Spread.PARTITIONED ? sides.join() : filters.screened(sides.join());
    return probe.under(join.withInputs(List.of(probe.node(), build)), estimator.size(sides.join()));
  }
}
